// Package textfile reads text as editors and spreadsheets save it: in any of
// the usual encodings, with any line ending, and in tables with any of the
// usual separators.
package textfile
