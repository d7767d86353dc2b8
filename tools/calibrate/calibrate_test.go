package main

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/system/testenv"
)

// It fails if the built-in model has changed so much that the coefficients need fitting again.
func TestPlantedErrorsAreFound(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), []string{"-model", "../../model/english.tau", "-clips", "60", testenv.Data(t, "timit")}, &out); err != nil {
		t.Fatal(err)
	}
	areas := regexp.MustCompile(`ROC curve (\S+)`).FindAllStringSubmatch(out.String(), -1)
	for i, floor := range []float64{0.90, 0.95} { // phones, words
		if area, _ := strconv.ParseFloat(areas[i][1], 64); area < floor {
			t.Errorf("under the floor of %g:\n%s", floor, out.String())
		}
	}
}
