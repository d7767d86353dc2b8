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

// condition is a test, with the least per cent of its words that the built-in model must start in time.
type condition struct {
	name  string
	floor float64
	scene
}

const conditionToleranceMs = 50

func (b *bench) conditions() error {
	if b.music == "" || b.babble == "" {
		b.note("Hard conditions are left out: they need -music and -babble.")
		return nil
	}
	all, err := b.hardConditions()
	t := startsTable("Hard conditions", conditionToleranceMs)
	for _, c := range all {
		t.Rows = append(t.Rows, b.countStarts(c.scene, "", conditionToleranceMs).row(c.name))
	}
	b.fail(err)
	return b.print(t)
}

func (b *bench) hardConditions() ([]condition, error) {
	random := rand.New(rand.NewPCG(b.seed, 0))
	music, err := readAll(filepath.Join(b.music, "*"))
	if err != nil {
		return nil, err
	}
	babble, err := mixBabble(b.babble, random)
	if err != nil {
		return nil, err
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
	room, lines := clean.inRoom(random), clean.lines
	return []condition{
		{"clean", 94, clean},
		{"90 s of music before, and 15 s between", 93, joinScenes(overture, joinScenes(parts[:third]...), interlude, joinScenes(parts[third:]...))},
		{"music under, at 0 dB", 86, clean.over(slices.Concat(music...), 0)},
		{"babble of six voices, at 5 dB", 80.5, clean.over(babble, -5)},
		{"in a room", 90, room},
		{"in a room, with babble at 8 dB", 77, room.over(babble, -8)},
		{"every other sentence 30 dB down", 92, joinScenes(uneven...)},
		{"sampled at 5 kHz", 92, b.resampled(clean, 5000)},
		{"half as high and as fast again", 95, b.hurried(clean, 1.5)},
		{"10 % of the words swapped for others", 91.5, clean.misheard(0.1, random)},
		{"30 % of them", 88, clean.misheard(0.3, random)},
		{"the opening sixth of the text typed at the end", 92, scene{clean.samples, slices.Concat(lines[third/2:], unscored(lines[:third/2]))}},
		{"the middle third of the text missing", 94, scene{clean.samples, slices.Concat(lines[:third], lines[2*third:])}},
	}, b.err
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

// inRoom adds as much sound again, in a tail of sparse echoes that falls by 60 dB in 0.7 s.
func (s scene) inRoom(random *rand.Rand) scene {
	const first, last, apart = features.Rate / 250, 0.7 * features.Rate, 16
	tail := make([]float32, len(s.samples))
	for at := first; at < last; at += 1 + random.IntN(2*apart) {
		kernel.Axpy(tail[at:], float32(random.NormFloat64()*math.Pow(10, -3*float64(at)/last)), s.samples[:len(tail)-at])
	}
	return scene{levelled(s.over(tail, 0).samples, 0), s.lines}
}

// resampled goes to a rate and back.
func (b *bench) resampled(s scene, rate int) scene {
	return scene{b.readResampled(audio.Resample(s.clip().Reader(), rate)), s.lines}
}

// hurried plays it faster, and so higher.
func (b *bench) hurried(s scene, speed float64) scene {
	played := audio.Clip{Samples: s.samples, Rate: int(speed * features.Rate)}
	return scene{b.readResampled(played.Reader()), eachWord(s.lines, func(w *annotation.Interval) { w.Start /= speed })}
}

func (b *bench) readResampled(r audio.Reader) (sound []float32) {
	b.fail(samples.Fill(&sound, audio.Resample(r, features.Rate), math.MaxInt))
	return sound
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
