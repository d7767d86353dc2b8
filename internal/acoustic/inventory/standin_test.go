package inventory

import (
	"testing"

	"github.com/taualign/taualign/internal/pronounce/phone"
)

func TestAToneOrALengthDoesNotMakeAPhoneEnglish(t *testing.T) {
	units := []Unit{{Spelling: Spelling{Symbol: SilenceSymbol}}}
	for _, symbol := range []string{"ey", "ow", "r", "t", "d"} {
		units = append(units, Unit{Spelling: Spelling{symbol, phone.ARPAbet}})
	}
	for _, symbol := range []string{"e", "r", "ɾ", "tʲ"} {
		units = append(units, Unit{Spelling: Spelling{symbol, phone.IPA}})
	}
	v := New(units, 1, false)
	for symbol, want := range map[string]Spelling{
		"eː˥": {"e", phone.IPA}, "rː": {"r", phone.IPA}, "ɾʲ": {"ɾ", phone.IPA},
		"tʰ": {"t", phone.ARPAbet}, "ej": {"ey", phone.ARPAbet}, "o˥": {"ow", phone.ARPAbet}, "ɹ": {"r", phone.ARPAbet},
	} {
		if unit, _ := v.Unit(symbol, phone.IPA); units[unit].Spelling != want {
			t.Errorf("%s stands as %v, want %v", symbol, units[unit].Spelling, want)
		}
	}
}
