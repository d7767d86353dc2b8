package timit_test

import (
	"fmt"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/timit"
)

func ExamplePhoneSet_Fold() {
	var button []annotation.Interval
	for i, label := range []string{"h#", "bcl", "b", "ah", "q", "en", "h#"} {
		button = append(button, annotation.Interval{Label: label, Start: float64(i), End: float64(i + 1)})
	}
	for _, set := range []timit.PhoneSet{timit.Set48, timit.Set39, timit.ARPAbet} {
		fmt.Print(set, ":")
		for _, p := range set.Fold(button) {
			fmt.Print(" ", p.Label, "@", p.Start)
		}
		fmt.Println()
	}
	// Output:
	// 48: sil@0 vcl@1 b@2 ah@3 t@4 en@5 sil@6
	// 39: sil@0 b@2 ah@3 t@4 n@5 sil@6
	// arpabet: sil@0 b@1 ah@3 n@4 sil@6
}
