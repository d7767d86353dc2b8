// Package fault holds the errors that carry more than a message: what the user
// can do about one, and the file that it is about.
package fault

import (
	"errors"
	"io/fs"
)

// Remedied is an error with its remedy. The message names no flag, since a
// program that calls the library has none; [Explain] adds it.
type Remedied struct {
	Cause  error
	Remedy string
	Flag   string // the option of the command line that carries the remedy out
}

func (e *Remedied) Error() string { return e.Cause.Error() + "; " + e.Remedy }
func (e *Remedied) Unwrap() error { return e.Cause }

// Remedy returns a [Remedied].
func Remedy(cause error, remedy, flag string) error { return &Remedied{cause, remedy, flag} }

// Explain words an error for the command line's users.
func Explain(err error) string {
	if e, ok := errors.AsType[*Remedied](err); ok && e.Flag != "" {
		return err.Error() + " (" + e.Flag + ")"
	}
	return err.Error()
}

// InFile is an error that is about a file.
type InFile struct {
	Path  string
	With  string // another file, if it is about the pair
	Cause error
}

func (e *InFile) Error() string {
	if e.With != "" {
		return e.Path + " with " + e.With + ": " + e.Cause.Error()
	}
	return e.Path + ": " + e.Cause.Error()
}

func (e *InFile) Unwrap() error { return e.Cause }

// In puts a file's name before an error, unless that is nil or names the file already.
func In(path string, err error) error {
	if err == nil || Names(err, path) {
		return err
	}
	return &InFile{Path: path, Cause: err}
}

// Bare returns an error without the name of a file that opens it.
func Bare(err error, path string) error {
	if opensWith(err, path) {
		return errors.Unwrap(err)
	}
	return err
}

// Names reports whether an error, or one that it wraps, is about that file.
func Names(err error, path string) bool {
	return err != nil && (opensWith(err, path) || Names(errors.Unwrap(err), path))
}

func opensWith(err error, path string) bool {
	own, isOwn := err.(*InFile)
	system, isSystem := err.(*fs.PathError)
	return isOwn && own.Path == path || isSystem && system.Path == path
}
