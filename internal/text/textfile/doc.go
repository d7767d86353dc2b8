// Package textfile reads text as editors and spreadsheets save it: with any
// line ending, and in tables with any of the usual separators. An encoding is
// never guessed: text is UTF-8, or what it declares, or what the user names.
package textfile
