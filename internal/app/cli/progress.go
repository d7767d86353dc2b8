package cli

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// logInterval is the time between the lines that stand for a bar in a log.
const logInterval = 30 * time.Second

// progress shows a bar on a terminal, and elsewhere a plain line now and then.
// Calls must not overlap.
type progress struct {
	out      io.Writer
	terminal bool
	// logStages gives the start of each stage a line in a log.
	logStages bool

	stage  string
	total  int
	bar    *progressbar.ProgressBar
	logged time.Time
}

func newProgress(c *cli.Context) *progress {
	file, isFile := c.App.ErrWriter.(*os.File)
	terminal := isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &progress{out: c.App.ErrWriter, terminal: terminal, logged: time.Now()}
}

func (p *progress) update(stage string, done, total int) {
	if total <= 0 {
		return
	}
	starts := stage != p.stage
	if p.terminal {
		if starts || total != p.total {
			p.clear()
			p.bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(stage), progressbar.OptionSetWidth(20),
				progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		p.bar.Set(min(done, total))
	} else if starts && p.logStages || time.Since(p.logged) >= logInterval {
		fmt.Fprintf(p.out, "%s: %d of %d\n", stage, done, total)
		p.logged = time.Now()
	}
	p.stage, p.total = stage, total
}

// of returns the update function of a single stage.
func (p *progress) of(stage string) func(done, total int) {
	return func(done, total int) { p.update(stage, done, total) }
}

// clear takes the bar off the screen.
func (p *progress) clear() {
	if p.bar != nil {
		p.bar.Clear()
	}
	p.bar, p.stage = nil, ""
}
