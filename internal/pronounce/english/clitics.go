package english

// Contractions that a tokeniser has split: he 's, ca n't, gon na.

import "strings"

// clitics have their phones, with "|" between variants.
var clitics = map[string]string{
	"'s": "Z|S|IH0 Z", "'d": "D|AH0 D|T", "'ll": "L|AH0 L", "'ve": "V|AH0 V|AH0", "'re": "ER0|R", "'m": "M|AH0 M",
	"n't": "N T|AH0 N T|N|AH0 N",
}

// splitWords have the phones of each half, where it is not said as it is alone.
var splitWords = map[[2]string][2]string{
	{"ca", "n't"}: {"K AE1"}, {"wo", "n't"}: {"W OW1"}, {"do", "n't"}: {"D OW1"}, {"sha", "n't"}: {"SH AE1"}, {"ai", "n't"}: {"EY1"},
	{"gon", "na"}: {"G AA1 N|G AH1 N", "AH0"}, {"wan", "na"}: {"W AA1 N", "AH0"}, {"got", "ta"}: {"G AA1 T", "AH0"},
}

// cliticPhones returns the variants of a clitic or its host, or "".
func cliticPhones(previous, key, next string) string {
	if host := splitWords[[2]string{key, next}][0]; host != "" {
		return host
	}
	if ending := splitWords[[2]string{previous, key}][1]; ending != "" {
		return ending
	}
	return clitics[key]
}

func parseVariants(variants string) (pronunciations [][]string) {
	for variant := range strings.SplitSeq(variants, "|") {
		pronunciations = append(pronunciations, strings.Fields(variant))
	}
	return pronunciations
}
