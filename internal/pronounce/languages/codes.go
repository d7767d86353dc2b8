package languages

// The codes and names of languages, and which one holds when several are given.

import (
	"cmp"
	"slices"
	"strings"

	bcp47 "golang.org/x/text/language"

	"github.com/taualign/taualign/internal/text/spelling"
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
	text, _ := Source(code)
	_, rest, _ := strings.Cut(otherNames, " "+code+"=")
	name, _, _ := strings.Cut(rest, " ")
	return cmp.Or(lineAfter(text, "name: "), name, code)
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

// Match returns the built-in language that a code stands for: de for de-AT or
// deu, and es-419 for es-MX.
func Match(name string) (code string, ok bool) {
	if name == "" || name == English || isBuiltIn(name) {
		return name, name != ""
	}
	tag, err := (bcp47.All &^ bcp47.SuppressScript).Parse(name)
	if err != nil && CodeOf(name) != name {
		return Match(CodeOf(name))
	}
	base, _, region := tag.Raw()
	code = base.String()
	script, _ := tag.Script() // as given, or as the region has it
	usual, _ := bcp47.Make(code).Script()
	switch regional := code + "-" + region.String(); {
	case err != nil, isCantonese(name), isInIPA(name), regional == "ku-IQ", regional == "ku-IR", // those write Sorani
		script != usual && code != "zh" && code != "sr" && code != Undetermined,
		code == Undetermined && !strings.HasPrefix(strings.ToLower(name), Undetermined): // as for any private code
		return "", false
	case isBuiltIn(regional):
		return regional, true
	case code == "es" && bcp47.MustParseRegion("019").Contains(region):
		return "es-419", true
	case code == English && strings.Contains("AU NZ ZA", region.String()): // these say no r before a consonant either
		return "en-GB", true
	case code == "kmr":
		return "ku", true
	}
	return code, code == English || isBuiltIn(code)
}

// isCantonese reports the Chinese of Hong Kong or Macao, unless that is said to be Mandarin.
func isCantonese(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), spelling.IsJoiner)
	return len(parts) > 1 && slices.Contains([]string{"zh", "zho", "chi"}, parts[0]) && !slices.Contains(parts, "cmn") &&
		(slices.Contains(parts, "hk") || slices.Contains(parts, "mo"))
}

// isInIPA reports a code such as en-fonipa.
func isInIPA(name string) bool { return strings.HasSuffix(strings.ToLower(name), "-fonipa") }

// NamesOne reports whether a text is the code of one language, built in or not.
func NamesOne(name string) bool {
	tag, err := bcp47.Parse(name)
	base, _, _ := tag.Raw()
	return err == nil && !slices.Contains([]string{Undetermined, "mul", "zxx"}, base.String())
}
