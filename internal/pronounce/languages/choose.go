package languages

// Which language a text is read in, when several things have a say.

import "strings"

// ForRow returns the language of a manifest's row, given the one that was asked
// for. The row's holds, unless the request says how to read it: in a variety of
// the same language, by und, by a file of rules or by espeak-ng. It is empty if
// the row's code is left to be heeded as its transcript's.
func ForRow(row, asked string) string {
	rowCode, rowBuiltIn := Match(row)
	askedCode, askedBuiltIn := Match(asked)
	switch {
	case asked == "" && (strings.HasPrefix(row, espeakPrefix) || strings.HasSuffix(row, rulesSuffix)):
		return row
	case rowBuiltIn && askedBuiltIn && askedCode != Undetermined && baseOf(rowCode) != baseOf(askedCode):
		return row
	}
	return asked
}

func baseOf(code string) string {
	base, _, _ := strings.Cut(code, "-")
	return base
}

// Name returns the English name of a built-in language.
func Name(code string) string {
	if code == English {
		return "English (US)"
	}
	text, _ := Source(code)
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimPrefix(line, "name: ")
}

// byName finds a language by its English name, as some files give it.
func byName(name string) (code string, ok bool) {
	if strings.EqualFold(name, "Chinese") {
		return "zh", true
	}
	for _, code := range append([]string{English}, Codes()...) {
		if plain, _, _ := strings.Cut(Name(code), " ("); strings.EqualFold(plain, name) {
			return code, true
		}
	}
	return "", false
}
