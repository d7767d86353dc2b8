package numbers

import (
	"slices"
	"testing"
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

func TestSpelling(t *testing.T) {
	r := newRuleSets("ru", sample)
	if err := r.check(); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ got, want []string }{
		{r.cardinals(0), []string{"zero"}},
		{r.cardinals(23), []string{"three and twoty"}},
		{r.cardinals(100), []string{"hundred"}},
		{r.cardinals(112), []string{"hundreds ten two"}},
		{r.cardinals(1000), []string{"one mil"}},
		{r.cardinals(2001), []string{"two mila one"}},
		{r.cardinals(5000), []string{"five milov"}},
		{r.cardinals(1000000), nil},
		{r.years(1205), []string{"ten two hundred five"}},
		{r.ordinals(10), []string{"tenth"}},
		{r.ordinals(12), []string{"ten second"}},
		{r.ordinals(0), nil},
		{r.ordinals(20), nil},
		{r.minus(), []string{"minus"}},
		{r.point(), []string{"comma"}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, text := range []string{"1 one", "one: 1", "10/1: ten", "%spellout-ordinal\n1: first; 2: second"} {
		if err := newRuleSets("", text).check(); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add(sample, int64(1234))
	f.Fuzz(func(t *testing.T, text string, n int64) {
		if slices.Contains(newRuleSets("pl", text).cardinals(n), "") {
			t.Errorf("%d has an empty form", n)
		}
	})
}
