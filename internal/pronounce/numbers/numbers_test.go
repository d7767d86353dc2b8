package numbers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/taualign/taualign/internal/pronounce/rules"
)

const sample = `
-x: minus >>; x,x: << comma >>
0: zero; 1: one; 2: two; 3: three; 5: five; 10: ten[ >>]; 20: [>> and ]<<ty
100: hundred; 101: hundreds >>; 200: << hundreds[ >>]
1000: << $(cardinal,one{mil}few{mila}other{milov})$[ >>]; 1000000: =#,##0=
%spellout-year:
0: =%spellout-numbering=; 1100/100: <%spellout-numbering< hundred[ >%spellout-numbering>]
%spellout-ordinal:
1: first; 2: second; 10: [ten >>|tenth]; 20: =%%circle=
%%circle:
0: =%%circle=`

// readerOf has these rules alone, with a language's plural forms.
func readerOf(code, text string) *Reader {
	page := &rules.Page{}
	for line := range strings.Lines(text) {
		page.Numbers = append(page.Numbers, rules.Line{Text: line})
	}
	r := NewReader(page, nil)
	r.sets().code = code
	return r
}

func TestSpelling(t *testing.T) {
	r := readerOf("ru", sample)
	if err := r.Check(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ got, want []string }{
		{r.Cardinals("0"), []string{"zero"}},
		{r.Cardinals("23"), []string{"three and twoty"}},
		{r.Cardinals("100"), []string{"hundred"}},
		{r.Cardinals("112"), []string{"hundreds ten two"}},
		{r.Cardinals("1000"), []string{"one mil"}},
		{r.Cardinals("2001"), []string{"two mila one"}},
		{r.Cardinals("5000"), []string{"five milov"}},
		{r.Cardinals("1000000"), nil},
		{r.forms("1205", "year"), []string{"ten two hundred five"}},
		{r.Ordinals("10"), []string{"tenth"}},
		{r.Ordinals("12"), []string{"ten second"}},
		{r.Ordinals("0"), nil},
		{r.Ordinals("20"), nil},
		{r.sets().minus, []string{"minus"}},
		{r.sets().point, []string{"comma"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, text := range []string{"1 one", "one: 1", "10/1: ten", "%spellout-ordinal\n1: first; 2: second"} {
		if err := readerOf("", text).Check(); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add(sample, int64(1234))
	f.Fuzz(func(t *testing.T, text string, n int64) {
		if slices.Contains(readerOf("pl", text).Cardinals(fmt.Sprint(n)), "") {
			t.Errorf("%d has an empty form", n)
		}
	})
}

func TestCutRoman(t *testing.T) {
	for word, want := range map[string]string{"I": "1/", "IV": "4/", "XLII": "42/", "XCIX": "99/", "MMXXIV": "2024/", "IIII": "3/I", "IC": "1/C", "XIXe": "19/e", "be": "/be"} {
		if digits, rest := CutRoman(word); digits+"/"+rest != want {
			t.Errorf("%s: got %s and %q", word, digits, rest)
		}
	}
}
