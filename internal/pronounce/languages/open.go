package languages

// Finding a language by its code, or in a file.

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"github.com/taualign/taualign/internal/pronounce"
	"github.com/taualign/taualign/internal/system/fault"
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

//go:embed rules/*.rules data/*.words data/*.g2p data/*.vocabulary data/*.simplified
var files embed.FS

// file is empty if there is none of that name.
func file(name string) string {
	data, _ := files.ReadFile(name)
	return unsafe.String(unsafe.SliceData(data), len(data)) // it is a copy already, and a second would cost a collection
}

func exists(name string) bool {
	_, err := fs.Stat(files, name)
	return err == nil
}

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
	switch code, ok := Match(name); {
	case strings.HasPrefix(name, espeakPrefix):
		spoken, err := openEspeak(name[len(espeakPrefix):])
		return Choice{Language: spoken, Code: name}, err
	case strings.EqualFold(name, IPA), isInIPA(name):
		return Choice{Language: ipa{}, Code: IPA}, nil
	case ok && code == English:
		return Choice{Code: code}, nil
	case ok:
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

func isBuiltIn(code string) bool { return exists("rules/" + code + rulesSuffix) }

// Source returns the rules of a built-in language, as written.
func Source(code string) (text string, ok bool) {
	return file("rules/" + code + rulesSuffix), isBuiltIn(code)
}

// Codes lists the built-in languages that have rules, in order.
func Codes() []string {
	pages, _ := files.ReadDir("rules")
	return pronounce.Map(pages, func(page fs.DirEntry) string { return strings.TrimSuffix(page.Name(), rulesSuffix) })
}

// opened holds a func() *Language for each built-in code asked for so far.
var opened sync.Map

func builtIn(code string) *Language {
	load, _ := opened.LoadOrStore(code, sync.OnceValue(func() *Language { return pronounce.Must(parse(code, file("rules/"+code+rulesSuffix))) }))
	return load.(func() *Language)()
}

func openFile(path, encoding string) (Choice, error) {
	text, err := textfile.Encoding(encoding).Read(path)
	if err != nil {
		return Choice{}, fmt.Errorf("the rules of a language cannot be read: %w", err)
	}
	choice, err := FromRules(filepath.Base(path), text)
	if err == nil { // not for a model's rules, which have served as they are
		err = choice.Language.(*Language).rules.Check()
	}
	return choice, fault.In(path, err)
}

// FromRules reads a user's rules. Their code is the name given, unless they state one.
func FromRules(name, text string) (Choice, error) {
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
	return Choice{Language: l, Code: cmp.Or(l.rules.Settings["code"], name), Rules: text}, nil
}
