package languages

import _ "embed"

// To make these again, see "Rebuilding" in docs/reference/languages.md. They are strings,
// and not an embed.FS, since that would copy a file to read it.
var (
	//go:embed data/ar.words
	arabicWords string
	//go:embed data/ar.g2p
	arabicG2P string
	//go:embed data/en-GB.words
	britishWords string
	//go:embed data/fr.words
	frenchWords string
	//go:embed data/fr.g2p
	frenchG2P string
	//go:embed data/ja.words
	japaneseWords string
	//go:embed data/ja.vocabulary
	japaneseVocabulary string
	//go:embed data/ja.g2p
	japaneseG2P string
	//go:embed data/pt.words
	portugueseWords string
	//go:embed data/pt.g2p
	portugueseG2P string
	//go:embed data/pt-BR.words
	brazilianWords string
	//go:embed data/pt-BR.g2p
	brazilianG2P string
	//go:embed data/sv.words
	swedishWords string
	//go:embed data/sv.g2p
	swedishG2P string
	//go:embed data/th.words
	thaiWords string
	//go:embed data/th.vocabulary
	thaiVocabulary string
	//go:embed data/th.g2p
	thaiG2P string
	//go:embed data/zh.words
	mandarinWords string
	//go:embed data/zh.vocabulary
	mandarinVocabulary string
)

// stored is a [Fitted] as it is embedded; a part that it lacks is empty.
type stored struct{ words, g2p, vocabulary string }

func fittedFiles(name string) stored {
	switch name {
	case "ar":
		return stored{words: arabicWords, g2p: arabicG2P}
	case "en-GB":
		return stored{words: britishWords}
	case "fr":
		return stored{words: frenchWords, g2p: frenchG2P}
	case "ja":
		return stored{japaneseWords, japaneseG2P, japaneseVocabulary}
	case "pt":
		return stored{words: portugueseWords, g2p: portugueseG2P}
	case "pt-BR":
		return stored{words: brazilianWords, g2p: brazilianG2P}
	case "sv":
		return stored{words: swedishWords, g2p: swedishG2P}
	case "th":
		return stored{thaiWords, thaiG2P, thaiVocabulary}
	case "zh":
		return stored{words: mandarinWords, vocabulary: mandarinVocabulary}
	}
	return stored{}
}
