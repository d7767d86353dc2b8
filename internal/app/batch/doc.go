// Package batch aligns a whole corpus into a folder, and accounts for every input.
//
// A run keeps a journal of what it writes. From that a later run can tell its
// own untouched outputs, which it reports just as it did before, from files that
// someone else made or changed, which it keeps. So a run may be killed at any
// moment and started again, and shards may share one folder.
//
// Memory is that of the recordings being aligned, which stream, and a line of
// the report for each input.
package batch
