// Layouts in which a transcript is not simply beside its audio under the same
// name: LibriTTS has two texts for a recording, and VCTK a tree of texts beside
// its tree of audio.

package corpus

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/taualign/taualign/internal/system/walk"
	"github.com/taualign/taualign/internal/text/textfile"
)

// The endings of LibriTTS's texts. The normalised one has its numbers spelt out.
const normalisedText, originalText = ".normalized.txt", ".original.txt"

// libriTTSStem returns the recording's name for one of LibriTTS's texts.
func libriTTSStem(name string) (stem string, found bool) {
	stem, found = strings.CutSuffix(name, normalisedText)
	if !found {
		stem, found = strings.CutSuffix(name, originalText)
	}
	return stem, found
}

var (
	libriTTSName = textfile.Pattern(`^\d+_\d+_\d+_\d+$`)
	audioFolder  = textfile.Pattern(`^(?i)(wav|flac|audio|sph)`)
	microphone   = textfile.Pattern(`_mic\d$`)
)

// parallelFolders returns those in which the texts of a folder of audio may
// lie: txt/p225 for wav48/p225, say.
func parallelFolders(dir string) (folders []string) {
	const deepest = 2 // the folder of audio, or a speaker's within it
	below := ""
	for range deepest {
		name := speakerOf(dir, walk.RealPath(dir))
		dir = filepath.Join(dir, "..")
		for _, other := range []string{"txt", "text", "transcripts", "stm"} {
			folder := filepath.Join(dir, other, below)
			if info, err := os.Stat(folder); err == nil && info.IsDir() && audioFolder().MatchString(name) {
				folders = append(folders, folder)
			}
		}
		below = name
	}
	return folders
}
