// Package review serves the page on which people correct alignments, and the
// JSON API behind it. docs/correcting.md and docs/reference/review.md are their manual.
//
// All that is known of a recording is in its TextGrid and its record, which lies
// in the folder's .taualign folder. The record has what a TextGrid cannot hold
// (confidences, pins, the checked mark) and the edits that are not saved yet. An
// edit is answered only once it is in the record. Memory holds a copy, which is
// dropped when the disk changes, and the undo history.
//
// A TextGrid is written only when the user asks, and no version that holds
// anyone's work gives way without a backup. The page sees one window of a file
// at a time.
package review
