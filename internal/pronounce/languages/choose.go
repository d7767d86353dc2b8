package languages

// Which language a text is read in, when several things have a say.

import (
	"cmp"
	"strings"
)

// ForRow returns the language of a manifest's row, given the one that was asked
// for. The row's holds, unless the request says how to read it: in a variety of
// the same language, by und, by a file of rules or by espeak-ng. It is empty if
// the row's code is left to be heeded as its transcript's.
func ForRow(row, asked string) string {
	rowCode, rowBuiltIn := Match(row)
	askedCode, askedBuiltIn := Match(asked)
	switch {
	case asked == "" && (strings.HasPrefix(row, espeakPrefix) || strings.HasSuffix(row, rulesSuffix) || row == IPA):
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

// otherNames has the languages that are not built in but that files name, and other names of those that are.
const otherNames = " af=Afrikaans am=Amharic as=Assamese be=Belarusian bo=Tibetan br=Breton bs=Bosnian cy=Welsh da=Danish eo=Esperanto fa=Persian " +
	"fo=Faroese ga=Irish gl=Galician gu=Gujarati haw=Hawaiian he=Hebrew ht=Haitian is=Icelandic jv=Javanese km=Khmer kn=Kannada la=Latin " +
	"lb=Luxembourgish ln=Lingala lo=Lao lt=Lithuanian lv=Latvian mg=Malagasy mi=Maori mk=Macedonian ml=Malayalam mn=Mongolian mr=Marathi " +
	"my=Burmese my=Myanmar ne=Nepali no=Norwegian nb=Norwegian nn=Nynorsk oc=Occitan ps=Pashto sa=Sanskrit sd=Sindhi si=Sinhala sl=Slovenian sn=Shona so=Somali " +
	"sq=Albanian su=Sundanese te=Telugu tg=Tajik tk=Turkmen tl=Tagalog yi=Yiddish yo=Yoruba yue=Cantonese " +
	"zh=Chinese es=Castilian nl=Flemish ca=Valencian ro=Moldavian ro=Moldovan pa=Panjabi "

// Name returns the English name of a language or, failing that, its code.
func Name(code string) string {
	if code == English {
		return "English (US)"
	}
	if text, ok := Source(code); ok {
		line, _, _ := strings.Cut(text, "\n")
		return strings.TrimPrefix(line, "name: ")
	}
	_, rest, _ := strings.Cut(otherNames, " "+code+"=")
	name, _, _ := strings.Cut(rest, " ")
	return cmp.Or(name, code)
}

// CodeOf returns the code of a language's English name, as some files give it. Anything else comes back as it is.
func CodeOf(name string) string {
	plainName := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), " creole")
	for entry := range strings.FieldsSeq(otherNames) {
		if code, other, _ := strings.Cut(entry, "="); strings.EqualFold(other, plainName) {
			return code
		}
	}
	for _, code := range append([]string{English}, Codes()...) {
		if own, _, _ := strings.Cut(Name(code), " ("); strings.EqualFold(own, plainName) {
			return code
		}
	}
	return name
}
