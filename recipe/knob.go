package recipe

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
)

var knobs = sync.OnceValue(func() map[string]float64 {
	all := map[string]float64{}
	for _, pair := range strings.Fields(os.Getenv("TAUALIGN_TRIAL")) {
		name, value, _ := strings.Cut(pair, "=")
		all[name], _ = strconv.ParseFloat(value, 64)
	}
	return all
})

// knob returns a setting that is under trial.
func knob(name string, usual float64) float64 {
	if value, ok := knobs()[name]; ok {
		return value
	}
	return usual
}

func knobKey() string { return os.Getenv("TAUALIGN_TRIAL") }

func debugf(format string, args ...any) {
	if knob("v", 0) > 0 {
		fmt.Fprintf(os.Stderr, format, args...)
	}
}

var lossSum float64

func debugLoss(step, steps int, loss float64) {
	if knob("v", 0) < 2 {
		return
	}
	if lossSum += loss; step%(steps/5+1) == 0 {
		debugf("step %d/%d loss %.3f\n", step, steps, lossSum/float64(steps/5+1))
		lossSum = 0
	}
}

func debugClips(_ *run, clips []*clip) []*clip { return clips }
