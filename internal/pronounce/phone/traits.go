package phone

// NumTraits is the number of binary articulatory features.
const NumTraits = 45

// Traits lists, in rising order, the binary features that p has, each below
// NumTraits. Model files depend on the numbering, so it never changes. A phone
// of class Unknown has none.
func (p Phone) Traits() (traits []int) {
	for i, has := range p.traitTable() {
		if has {
			traits = append(traits, i)
		}
	}
	return traits
}

func (p Phone) traitTable() [NumTraits]bool {
	vowel := p.Class == Vowel
	vocalic := vowel || p.Class == Glide
	obstruent := Closure <= p.Class && p.Class <= Aspirate
	diphthong := vowel && p.start != p.end
	height, back := p.start.height, p.start.back
	return [NumTraits]bool{
		// Manner, 0 to 11.
		p.Class == Silence,
		p.Class == Closure,
		p.Class == Stop,
		p.Class == Affricate,
		p.Class == Fricative,
		p.Class == Aspirate,
		p.Class == Nasal,
		p.Class == Flap,
		p.Class == Lateral,
		p.Class == Rhotic,
		p.Class == Glide,
		vowel,
		// Groups of manners and voicing, 12 to 19.
		obstruent,
		p.Class >= Nasal,
		Closure <= p.Class && p.Class <= Affricate,
		Affricate <= p.Class && p.Class <= Aspirate,
		Lateral <= p.Class && p.Class <= Glide,
		p.Voiced,
		obstruent && p.Voiced,
		p.Class > Silence && !p.Voiced,
		// Place, 20 to 27.
		region(p.place) == bilabial || p.has(labialised),
		p.place == dental || p.place == labiodental,
		region(p.place) == alveolar,
		postalveolar <= p.place && p.place <= alveolopalatal,
		p.place == palatal || p.place == alveolopalatal || p.has(palatalised),
		p.place == velar || p.place == uvular || p.has(velarised),
		region(p.place) == glottal,
		p.has(sibilant),
		// Vowel quality, 28 to 36.
		vocalic && height <= 1,
		vocalic && 2 <= height && height <= 4,
		vocalic && height >= 5,
		vocalic && height >= 4,
		vocalic && back <= 1,
		vocalic && back == 2,
		vocalic && back >= 3,
		vocalic && p.start.rounded,
		vowel && 0 < back && back < 4 && 0 < height && height < 6, // lax
		// Diphthongs, 37 to 40.
		diphthong,
		p.closes() && p.end.back < 2,
		p.closes() && p.end.back >= 2,
		diphthong && !p.closes(),
		// The rest, 41 to 44.
		p.Class == Rhotic || p.has(rColoured),
		p.Class == Nasal || p.has(nasalised),
		vowel || p.has(syllabic),
		p.has(long),
	}
}
