// Taualign finds when each word and phone of a transcript is spoken in a
// recording. Run "taualign --help" for its commands.
package main

import (
	"os"

	"github.com/taualign/taualign/internal/app/cli"
)

// version is set for a release with -ldflags "-X main.version=v1.2.3".
var version string

func main() {
	os.Exit(cli.Main(os.Args[1:], version))
}
