// Package review serves the page on which people correct alignments, and the
// JSON API behind it. docs/review.md is the manual for both.
//
// The server holds each open file's draft and its undo history, and the page
// sees one window of them at a time, so its work does not grow with the length
// of a recording. A TextGrid is written only when the user asks. What it cannot
// hold (confidences, pins, the checked mark) goes into a record in the folder's
// .taualign folder.
package review
