package phone

import (
	"maps"
	"strings"
	"sync"
)

const cellWidth = len("pb ")

// chart holds every letter of the IPA.
var chart = sync.OnceValue(func() map[rune]Phone {
	letters := make(map[rune]Phone, 160)
	addConsonants(letters)
	addVowels(letters)
	maps.DeleteFunc(letters, func(letter rune, _ Phone) bool { return letter == '-' || letter == ' ' })
	for glide, vowel := range map[rune]rune{'j': 'i', 'ɥ': 'y', 'w': 'u', 'ʍ': 'u', 'ɰ': 'ɯ', 'ʋ': 'ʊ'} {
		p := letters[glide]
		p.start, p.end = letters[vowel].start, letters[vowel].end
		letters[glide] = p
	}
	return letters
})

func addConsonants(letters map[rune]Phone) {
	// A row has a cell for each place, from bilabial to glottal, and a cell has
	// the voiceless letter and then the voiced.
	rows := []struct {
		class Class
		marks mark
		cells string
	}{
		{Stop, 0, "pb -- -- td -- ʈɖ ȶȡ cɟ kɡ qɢ ʡ- ʔ-"},
		{Stop, nonPulmonic, "ƥɓ -- -- ƭɗ -- -ᶑ -- ƈʄ ƙɠ ʠʛ"},
		{Stop, nonPulmonic, "ʘ- -- ǀ- -- ǃ- -- -- ǂ-"},
		{Stop, nonPulmonic | lateralAir, "-- -- -- ǁ-"},
		{Stop, trilled, "-ʙ"},
		{Nasal, 0, "-m -ɱ -- -n -- -ɳ -ȵ -ɲ -ŋ -ɴ"},
		{Flap, 0, "-- -ⱱ -- -ɾ -- -ɽ"},
		{Flap, lateralAir, "-- -- -- -ɺ"},
		{Fricative, 0, "ɸβ fv θð -- -- -- -- çʝ xɣ χ- ħʕ"},
		{Fricative, trilled, "-- -- -- -- -- -- -- -- -- -- ʜʢ"},
		{Fricative, labialised, "-- -- -- -- -- -- -- -- ɧ-"},
		{Fricative, sibilant, "-- -- -- sz ʃʒ ʂʐ ɕʑ"},
		{Fricative, lateralAir, "-- -- -- ɬɮ -- ꞎ-"},
		{Aspirate, 0, "-- -- -- -- -- -- -- -- -- -- -- hɦ"},
		// ʁ is a fricative on the chart, but it is the r of French and German.
		{Rhotic, 0, "-- -- -- -ɹ -- -ɻ -- -- -- -ʁ"},
		{Rhotic, trilled, "-- -- -- -r -- -- -- -- -- -ʀ"},
		{Lateral, 0, "-- -- -- -l -- -ɭ -ȴ -ʎ -ʟ"},
		{Lateral, velarised, "-- -- -- -ɫ"},
		{Glide, 0, "-- -ʋ -- -- -- -- -- -j -ɰ"},
		{Glide, labialised, "-- -- -- -- -- -- -- -ɥ ʍw"},
	}
	for _, row := range rows {
		for at, letter := range []rune(row.cells) {
			letters[letter] = Phone{Class: row.class, Voiced: at%cellWidth == 1, place: bilabial + place(at/cellWidth), marks: row.marks}
		}
	}
}

func addVowels(letters map[rune]Phone) {
	// A row for each height, a cell for each backness, unrounded then rounded.
	// The chart has a at the front, but most languages use it for a central vowel.
	rows := [...]string{
		"iy -- ɨʉ -- ɯu",
		"-- ɪʏ ᵻᵿ -ʊ",
		"eø -- ɘɵ -- ɤo",
		"-- -- ə-",
		"ɛœ -- ɜɞ ʌ- -ɔ",
		"æ- -- ɐ-",
		"-ɶ -- a- -- ɑɒ",
	}
	for height, row := range rows {
		for at, letter := range []rune(row) {
			q := quality{height: int8(height), back: int8(at / cellWidth), rounded: at%cellWidth == 1}
			letters[letter] = Phone{Class: Vowel, Voiced: true, start: q, end: q}
		}
	}
}

// xsampaToIPA rewrites X-SAMPA, and so SAMPA. Longer spellings come first.
var xsampaToIPA = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(strings.Fields(strings.ReplaceAll(`
		r\^ ɻ  J\_< ʄ  G\_< ʛ  b_< ɓ  d_< ɗ  g_< ɠ  |\|\ ǁ
		d^ ɖ  l^ ɭ  n^ ɳ  r^ ɽ  s^ ʂ  t^ ʈ  z^ ʐ  ^ ˞
		h\ ɦ  j\ ʝ  l\ ɺ  p\ ɸ  r\ ɹ  s\ ɕ  v\ ʋ  x\ ɧ  z\ ʑ  B\ ʙ  G\ ɢ  H\ ʜ
		I\ ᵻ  J\ ɟ  K\ ɮ  L\ ʟ  M\ ɰ  N\ ɴ  O\ ʘ  R\ ʀ  U\ ᵿ  X\ ħ  @\ ɘ  3\ ɞ
		?\ ʕ  <\ ʢ  >\ ʡ  !\ ǃ  |\ ǀ  =\ ǂ  :\ ˑ
		_h ʰ  _j ʲ  _w ʷ  _G ˠ  _> ʼ  _0 ̥  _v ̬  _d ̪  _} ̚  _= ̩  _~ ̃  = ̩  ~ ̃  _ ͡
		A ɑ  B β  C ç  D ð  E ɛ  F ɱ  G ɣ  H ɥ  I ɪ  J ɲ  K ɬ  L ʎ  M ɯ  N ŋ  O ɔ
		P ʋ  Q ɒ  R ʁ  S ʃ  T θ  U ʊ  V ʌ  W ʍ  X χ  Y ʏ  Z ʒ
		@ ə  { æ  } ʉ  1 ɨ  2 ø  3 ɜ  4 ɾ  5 ɫ  6 ɐ  7 ɤ  8 ɵ  9 œ  & ɶ  ? ʔ  " ˈ  % ˌ`,
		"^", "`"))...) // a raw string cannot hold X-SAMPA's backquote
})
