// Package cli is taualign's command line.
//
// Each command has a file, and a place in newApp's list. Results go to standard
// output, and all else to standard error. A command returns a usageError for a
// command line that makes no sense, or any other error to have it printed.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/taualign/taualign/internal/system/fault"
)

// The exit statuses. After a signal it is exitSignal plus the signal's number, as in a shell.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitSignal = 128
)

// errReported ends a command that has already said which inputs failed.
var errReported = errors.New("some input failed")

// usageError is a command line that makes no sense, whatever the files hold.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, values ...any) error { return usageError{fmt.Errorf(format, values...)} }

// Main runs a command line, given without the program's name, and returns the
// exit status. An empty version is taken from the build.
func Main(args []string, version string) int {
	ctx, app := untilSignal(), newApp(version)
	if len(args) == 0 {
		app.Writer = os.Stderr
		app.RunContext(ctx, []string{app.Name, "--help"})
		return exitUsage
	}
	arranged, err := arrange(app, args)
	if err == nil {
		err = app.RunContext(ctx, append([]string{app.Name}, arranged...))
	}
	stop, stopped := context.Cause(ctx).(stopSignal)
	switch {
	case err == nil:
		return exitDone
	case stopped:
		printLine(os.Stderr, "taualign: stopped")
		return stop.status()
	case errors.As(err, new(usageError)):
		command, _ := descend(app, args)
		printLine(os.Stderr, "taualign: %s\nSee `%s --help`.", fault.Explain(err), command.HelpName)
		return exitUsage
	case !errors.Is(err, errReported):
		printLine(os.Stderr, "taualign: %s", fault.Explain(err))
	}
	return exitFailed
}

func newApp(version string) *cli.App {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	onUsageError := func(_ *cli.Context, err error, _ bool) error { return usageError{err} }
	app := &cli.App{
		Name:      "taualign",
		HelpName:  "taualign",
		Usage:     "find when each word and phone of a transcript is spoken",
		UsageText: "taualign COMMAND [OPERANDS] [OPTIONS]",
		Description: `Examples:
  taualign align speech.wav speech.txt         print the times, with the built-in English model
  taualign align corpus/ -o aligned/           write a TextGrid for each recording
  taualign train corpus/ -o my.tau             make a model for another language or phone set
  taualign align --help                        say more about one command

Exit status: 0 done, 1 some input failed, 2 wrong usage.`,
		Version: version,
		Commands: []*cli.Command{
			alignCommand, checkCommand, languagesCommand, pronounceCommand, mergeCommand, convertCommand, tokensCommand, rulesCommand, plotCommand,
			reviewCommand, trainCommand, evalCommand, timitCommand, modelCommand, completionCommand, completeCommand, manCommand,
		},
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true, // a file's name may have a comma
		OnUsageError:              onUsageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	app.Setup()
	walkCommands(app.Commands, app.Name, func(command *cli.Command, name string) {
		command.HelpName, command.HideHelpCommand, command.OnUsageError = name, true, onUsageError
	})
	return app
}

// walkCommands visits each command, and then those below it, with its whole name.
func walkCommands(commands []*cli.Command, parent string, visit func(command *cli.Command, name string)) {
	for _, command := range commands {
		visit(command, parent+" "+command.Name)
		walkCommands(command.Subcommands, parent+" "+command.Name, visit)
	}
}

// stopSignal is the cause of a context that a signal ended.
type stopSignal syscall.Signal

func (s stopSignal) Error() string { return syscall.Signal(s).String() }
func (s stopSignal) status() int   { return exitSignal + int(s) }

// untilSignal returns a context that Ctrl-C or SIGTERM ends. A second one ends the program.
func untilSignal() context.Context {
	// patience is how long a command has to stop, which it cannot while it waits for input.
	const patience = 3 * time.Second
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		stop := stopSignal((<-signals).(syscall.Signal))
		cancel(stop)
		select {
		case <-signals:
		case <-time.After(patience):
		}
		os.Exit(stop.status())
	}()
	return ctx
}
