package phone

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// toneSigns are tone letters, raised digits, steps, and the accents that the IPA keeps for tone.
const toneSigns = "˥˦˧˨˩⁰¹²³⁴⁵⁶⁷⁸⁹0123456789ꜛꜜ\u030b\u0301\u0304\u0300\u030f\u030c\u0302\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9"

// CutTone parts a phone from its tone: a˧˥, a35 and á are all a. An accent comes back on a dotted circle.
// The digits of ARPAbet are stress, and stay.
func CutTone(symbol string, n Notation) (base, tone string) {
	if n == ARPAbet {
		return symbol, ""
	}
	for _, r := range normalise(norm.NFD, symbol) {
		switch {
		case r == 'ˀ' && tone != "": // Vietnamese has glottalised tones
			tone += string(r)
		case base == "" || !strings.ContainsRune(toneSigns, r): // SAMPA has phones that are digits
			base += string(r)
		case norm.NFD.PropertiesString(string(r)).CCC() > 0:
			tone += "◌" + string(r)
		default:
			tone += string(r)
		}
	}
	return normalise(norm.NFC, base), tone
}
