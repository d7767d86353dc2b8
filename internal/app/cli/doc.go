// Package cli is taualign's command line.
//
// Each command has a file, and a place in the list in commands.go. It writes
// results to the app's Writer, and progress and warnings to its ErrWriter. It
// returns a usageError for a command line that makes no sense, errReported once
// it has listed the inputs that failed, or any other error to have it printed.
package cli
