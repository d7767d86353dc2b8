package fault

import (
	"errors"
	"fmt"
	"testing"
)

func TestOnlyTheCommandLineNamesTheFlag(t *testing.T) {
	cause := errors.New("no such word")
	err := In("a.txt", Remedy(cause, "give a dictionary", "--dict"))
	if got, want := err.Error(), "a.txt: no such word; give a dictionary"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := Explain(err), "a.txt: no such word; give a dictionary (--dict)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, cause) {
		t.Error("the cause is lost")
	}
}

func TestAFileIsNamedOnce(t *testing.T) {
	err := In("a", In("b", fmt.Errorf("reading: %w", In("a", errors.New("a bad header")))))
	if got, want := err.Error(), "b: reading: a: a bad header"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := In("a", errors.New("a bad header")).Error(), "a: a bad header"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
