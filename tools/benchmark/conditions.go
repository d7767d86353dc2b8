package main

// The utterances as one recording, with what the world does to sound and to text.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/taualign/taualign/annotation"
	"github.com/taualign/taualign/audio"
	"github.com/taualign/taualign/features"
	"github.com/taualign/taualign/internal/decode/samples"
	"github.com/taualign/taualign/internal/kernel"
)

// usualLevel is the root mean square to which every sound is first brought.
const usualLevel = 0.05

func (b *bench) conditions() error {
	if b.music == "" || b.babble == "" {
		b.note("Hard conditions are left out: they need -music and -babble.")
		return nil
	}
	random := rand.New(rand.NewPCG(b.seed, 0))
	music, err := readAll(filepath.Join(b.music, "*"))
	if err != nil {
		return err
	}
	babble, err := mixBabble(b.babble, random)
	if err != nil {
		return err
	}
	var parts, uneven []scene
	for i, r := range b.speech {
		part := scene{levelled(r.clip.Samples, 0), [][]annotation.Interval{r.labels[words]}}
		parts = append(parts, part)
		part.samples = levelled(part.samples, -30*float64(i%2))
		uneven = append(uneven, part)
	}
	clean, third := joinScenes(parts...), len(parts)/3
	overture, interlude := scene{samples: looped(music[0], 90*features.Rate)}, scene{samples: looped(music[len(music)-1], 15*features.Rate)}
	narrow, err := clean.resampled(5000)
	if err != nil {
		return err
	}
	faster, err := clean.hurried(1.5)
	if err != nil {
		return err
	}
	t := startsTable("Hard conditions", 50)
	for _, c := range []struct {
		name string
		scene
	}{
		{"clean", clean},
		{"90 s of music before, and 15 s between", joinScenes(overture, joinScenes(parts[:third]...), interlude, joinScenes(parts[third:]...))},
		{"music under, at 0 dB", clean.over(slices.Concat(music...), 0)},
		{"babble of six voices, at 5 dB", clean.over(babble, -5)},
		{"every other sentence 30 dB down", joinScenes(uneven...)},
		{"sampled at 5 kHz", narrow},
		{"half as high and as fast again", faster},
		{"10 % of the words swapped for others", clean.misheard(0.1, random)},
		{"30 % of them", clean.misheard(0.3, random)},
		{"the opening sixth of the text typed at the end", scene{clean.samples, slices.Concat(clean.lines[third/2:], unscored(clean.lines[:third/2]))}},
		{"the middle third of the text missing", scene{clean.samples, slices.Concat(clean.lines[:third], clean.lines[2*third:])}},
	} {
		t.Rows = append(t.Rows, b.countStarts(c.scene, "", 0.05).row(c.name))
	}
	return b.print(t)
}

// readAll returns the recordings that a pattern matches, at the usual level.
func readAll(pattern string) (sounds [][]float32, err error) {
	paths, _ := filepath.Glob(pattern) // a bad pattern matches nothing
	for _, path := range paths {
		if !audio.HasExtension(path) {
			continue
		}
		clip, err := audio.ReadFile(path, audio.Options{Rate: features.Rate})
		if err != nil {
			return nil, err
		}
		sounds = append(sounds, levelled(clip.Samples, 0))
	}
	if len(sounds) == 0 {
		return nil, fmt.Errorf("%s has no recordings", filepath.Dir(pattern))
	}
	return sounds, nil
}

// mixBabble takes a folder that has one for each speaker.
func mixBabble(folder string, random *rand.Rand) ([]float32, error) {
	const voices, seconds = 6, 40
	speakers, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(speakers) < voices {
		return nil, fmt.Errorf("%s needs a folder for each of %d speakers or more", folder, voices)
	}
	mix := make([]float32, seconds*features.Rate)
	for _, i := range random.Perm(len(speakers))[:voices] {
		clips, err := readAll(filepath.Join(speakers[i], "*"))
		if err != nil {
			return nil, err
		}
		kernel.Add(mix, mix, looped(slices.Concat(clips...), len(mix)))
	}
	return mix, nil
}

// levelled returns a copy some decibels over the usual level.
func levelled(sound []float32, decibels float64) []float32 {
	energy := 1e-20
	for _, sample := range sound {
		energy += float64(sample * sample)
	}
	gain := usualLevel * math.Pow(10, decibels/20) / math.Sqrt(energy/float64(len(sound)))
	scaled := make([]float32, len(sound))
	kernel.Affine(scaled, sound, float32(gain), 0)
	return scaled
}

func looped(sound []float32, length int) []float32 {
	return slices.Repeat(sound, length/len(sound)+1)[:length]
}

// over adds a background, some decibels over the usual level.
func (s scene) over(background []float32, decibels float64) scene {
	mix := levelled(looped(background, len(s.samples)), decibels)
	kernel.Add(mix, mix, s.samples)
	return scene{mix, s.lines}
}

// resampled goes to a rate and back.
func (s scene) resampled(rate int) (scene, error) {
	sound, err := readResampled(audio.Resample(s.clip().Reader(), rate))
	return scene{sound, s.lines}, err
}

// hurried plays it faster, and so higher.
func (s scene) hurried(speed float64) (scene, error) {
	played := audio.Clip{Samples: s.samples, Rate: int(speed * features.Rate)}
	sound, err := readResampled(played.Reader())
	return scene{sound, eachWord(s.lines, func(w *annotation.Interval) { w.Start /= speed })}, err
}

func readResampled(r audio.Reader) (sound []float32, err error) {
	err = samples.Fill(&sound, audio.Resample(r, features.Rate), math.MaxInt)
	return sound, err
}

// misheard swaps a share of the words for others of the text.
func (s scene) misheard(share float64, random *rand.Rand) scene {
	all := slices.Concat(s.lines...)
	return scene{s.samples, eachWord(s.lines, func(w *annotation.Interval) {
		if random.Float64() < share {
			*w = annotation.Interval{Label: all[random.IntN(len(all))].Label, Skipped: true}
		}
	})}
}

func unscored(lines [][]annotation.Interval) [][]annotation.Interval {
	return eachWord(lines, func(w *annotation.Interval) { w.Skipped = true })
}
