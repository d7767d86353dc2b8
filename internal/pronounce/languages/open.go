package languages

// Finding a language by its code, or in a file.

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	bcp47 "golang.org/x/text/language"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/pronounce/rules"
	"github.com/taualign/taualign/internal/text/spelling"
	"github.com/taualign/taualign/internal/text/textfile"
)

const (
	// English is the code of American English, which package lexicon holds.
	English = "en"
	// Undetermined reads any script by its letters' usual sounds.
	Undetermined = "und"

	// IPA takes each word for its own pronunciation.
	IPA = "ipa"

	espeakPrefix = "espeak:"
	rulesSuffix  = ".rules"
)

//go:embed rules/*.rules
var ruleFiles embed.FS

// A Choice is a language that was asked for.
type Choice struct {
	// Language is nil for American English.
	pronounce.Language
	// Code is its BCP 47 code, "espeak:CODE", or the name of a file of rules.
	Code string
	// Rules is the text of a user's file of rules, which a model keeps.
	Rules string
}

// Open finds a language by a BCP 47 code, "espeak:CODE", or the path of a file of rules.
func Open(name string) (Choice, error) { return OpenEncoded(name, "") }

// OpenEncoded is [Open] where a file of rules may be in a [textfile.Encoding].
func OpenEncoded(name, encoding string) (Choice, error) {
	if voice, ok := strings.CutPrefix(name, espeakPrefix); ok {
		spoken, err := openEspeak(voice)
		return Choice{Language: spoken, Code: name}, err
	}
	if strings.EqualFold(name, IPA) {
		return Choice{Language: ipa{}, Code: IPA}, nil
	}
	if code, ok := Match(name); ok {
		if code == English {
			return Choice{Code: code}, nil
		}
		return Choice{Language: builtIn(code), Code: code}, nil
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() || strings.ContainsAny(name, `./\`) {
		return openFile(name, encoding)
	}
	return Choice{}, &UnknownError{CodeOf(name)}
}

// An UnknownError is a code that is not built in.
type UnknownError struct{ Code string }

func (e *UnknownError) Error() string {
	if isCantonese(e.Code) {
		return fmt.Sprintf("the language %.40q is most often Cantonese, which is not built in; choose zh for Mandarin, or espeak:yue if espeak-ng is installed", e.Code)
	}
	return fmt.Sprintf("the language %.40q is not built in; choose und to read its letters by their usual sounds, "+
		"a file such as my.rules that describes its spelling, or espeak:%.40[1]s if espeak-ng is installed and has it", e.Code)
}

// Match returns the built-in language that a code stands for: de for de-AT or
// deu, and es-419 for es-MX.
func Match(name string) (code string, ok bool) {
	if name == "" || name == English || isBuiltIn(name) {
		return name, name != ""
	}
	tag, err := bcp47.All.Parse(name)
	if err != nil {
		if code := CodeOf(name); code != name {
			return Match(code)
		}
		return "", false
	}
	base, _, region := tag.Raw()
	code = base.String()
	script, _ := tag.Script() // as given, or as the region has it
	usual, _ := bcp47.Make(code).Script()
	switch regional := code + "-" + region.String(); {
	case script != usual && code != "zh" && code != "sr" && code != Undetermined:
		return "", false
	case isCantonese(name):
		return "", false
	case code == Undetermined && !strings.HasPrefix(strings.ToLower(name), Undetermined): // as for any private code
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

// NamesOne reports whether a text is the code of one language, built in or not.
func NamesOne(name string) bool {
	tag, err := bcp47.Parse(name)
	base, _, _ := tag.Raw()
	return err == nil && !slices.Contains([]string{Undetermined, "mul", "zxx"}, base.String())
}

func isBuiltIn(code string) bool {
	_, err := fs.Stat(ruleFiles, "rules/"+code+rulesSuffix)
	return err == nil
}

// Source returns the rules of a built-in language, as written.
func Source(code string) (text string, ok bool) {
	data, err := ruleFiles.ReadFile("rules/" + code + rulesSuffix)
	return string(data), err == nil
}

// Codes lists the built-in languages that have rules, in order.
func Codes() []string {
	files, _ := ruleFiles.ReadDir("rules")
	codes := make([]string, len(files))
	for i, file := range files {
		codes[i] = strings.TrimSuffix(file.Name(), rulesSuffix)
	}
	return codes
}

// opened holds a func() *Language for each built-in code asked for so far.
var opened sync.Map

func builtIn(code string) *Language {
	load, _ := opened.LoadOrStore(code, sync.OnceValue(func() *Language {
		text, _ := Source(code)
		l, err := parse(code, text)
		if err != nil {
			panic(fmt.Errorf("%s%s: %w", code, rulesSuffix, err)) // a broken build, which the tests rule out
		}
		return l
	}))
	return load.(func() *Language)()
}

func openFile(path, encoding string) (Choice, error) {
	file, err := os.Open(path)
	if err != nil {
		return Choice{}, fmt.Errorf("the rules of a language cannot be read: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 2*rules.MaxBytes+4))
	if err != nil {
		return Choice{}, fmt.Errorf("the rules of a language cannot be read: %w", err)
	}
	text, err := textfile.Encoding(encoding).Decode(data)
	if err != nil {
		return Choice{}, fmt.Errorf("%s: %w", path, err)
	}
	choice, err := FromRules(filepath.Base(path), text)
	if err == nil { // not for a model's rules, which have served as they are
		err = choice.Language.(*Language).rules.Check()
	}
	if err != nil {
		return Choice{}, fmt.Errorf("%s: %w", path, err)
	}
	return choice, nil
}

// lastRules spares a corpus from reading the same rules for each recording.
var lastRules atomic.Pointer[Choice]

// FromRules reads a user's rules. Their code is the name given, unless they state one.
func FromRules(name, text string) (Choice, error) {
	if last := lastRules.Load(); last != nil && last.Rules == text && last.Language.(*Language).code == name {
		return *last, nil
	}
	l, err := parse(name, text)
	if err != nil {
		return Choice{}, err
	}
	if !l.rules.HasLetters() && l.fitted == nil && !l.respellsEnglish() {
		return Choice{}, errors.New(`it has no rule for any letter; write one on each line, as in "ch -> tʃ"`)
	}
	if err := cmp.Or(l.numbers.Check(), l.checkStress()); err != nil {
		return Choice{}, err
	}
	l.isUsers = true
	if code := l.rules.Settings["code"]; code != "" {
		name = code
	}
	choice := Choice{Language: l, Code: name, Rules: text}
	lastRules.Store(&choice)
	return choice, nil
}
