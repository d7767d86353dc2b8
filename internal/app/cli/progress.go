package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// logInterval is the time between the lines that stand for a bar in a log.
const logInterval = 30 * time.Second

// progress shows a bar on a terminal, and elsewhere a plain line now and then.
// Calls must not overlap.
type progress struct {
	out      io.Writer
	terminal bool
	stage    string
	bar      *progressbar.ProgressBar
	logged   time.Time
}

func newProgress() *progress {
	return &progress{out: os.Stderr, terminal: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb", logged: time.Now()}
}

// of returns the function that shows a stage's progress.
func (p *progress) of(stage string) func(done, total int) {
	return func(done, total int) {
		switch {
		case total <= 0:
		case p.terminal:
			if p.bar == nil || stage != p.stage || total != p.bar.GetMax() {
				p.clear()
				p.bar = progressbar.NewOptions(total,
					progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(stage), progressbar.OptionSetWidth(20),
					progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
			}
			p.bar.Set(min(done, total))
		case time.Since(p.logged) >= logInterval:
			fmt.Fprintf(p.out, "%s: %d of %d\n", stage, done, total)
			p.logged = time.Now()
		}
		p.stage = stage
	}
}

// staged is for long work, the start of whose every stage gets a line in a log.
func (p *progress) staged(stage string, done, total int) {
	if stage != p.stage {
		p.logged = time.Time{}
	}
	p.of(stage)(done, total)
}

// clear takes the bar off the screen.
func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Clear()
	}
	p.bar = nil
}
