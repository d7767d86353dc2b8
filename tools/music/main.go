// Command music writes a MIDI file of short pieces in random keys, rhythms and
// instruments. Rendered, they teach the built-in model what is not speech, for
// which no recorded music has a licence that we could use.
//
//	go run ./tools/music > music.mid
package main

import (
	"cmp"
	"encoding/binary"
	"log"
	"math/rand/v2"
	"os"
	"slices"
)

const (
	pieces, pieceSeconds = 200, 11
	// A tick is a millisecond, at MIDI's default tempo.
	ticksPerQuarter = 500
	drumChannel     = 9

	noteOff, noteOn, control, program = 0x80, 0x90, 0xb0, 0xc0
	modulation, reverb                = 1, 91
)

// General MIDI's programs by their use. The sung ones and the sound effects are left out.
var (
	basses  = []int{32, 33, 34, 35, 36, 37, 38, 39, 42, 43, 58, 70}
	chords  = []int{0, 1, 2, 4, 5, 6, 7, 11, 16, 17, 18, 19, 21, 24, 25, 26, 27, 28, 29, 30, 44, 45, 46, 48, 49, 50, 61, 62, 81, 88, 89, 90, 95, 105}
	leads   = []int{0, 9, 12, 22, 24, 26, 29, 30, 40, 41, 42, 48, 56, 57, 60, 64, 65, 66, 68, 71, 73, 75, 80, 81, 104, 110}
	strings = []int{40, 41, 42, 44, 45, 48, 49, 60, 68, 73}
	scales  = [][]int{{0, 2, 4, 5, 7, 9, 11}, {0, 2, 3, 5, 7, 8, 10}, {0, 2, 3, 5, 7, 9, 10}}
)

type event struct {
	tick  int
	bytes []byte
}

// composer writes one piece after another. A step is a sixteenth note, and a bar has sixteen.
type composer struct {
	*rand.Rand
	events []event

	start, stepTicks, key int
	scale, roots          []int
}

func (c *composer) pick(from ...int) int { return from[c.IntN(len(from))] }

func (c *composer) add(tick, status, channel int, data ...int) {
	e := event{tick, []byte{byte(status | channel)}}
	for _, value := range data {
		e.bytes = append(e.bytes, byte(min(max(value, 0), 127)))
	}
	c.events = append(c.events, e)
}

func (c *composer) steps() int { return 1000 * pieceSeconds / c.stepTicks }

func (c *composer) note(channel, step, length, pitch, loudness int) {
	c.add(c.start+step*c.stepTicks+c.IntN(12), noteOn, channel, pitch, loudness+c.IntN(25))
	c.add(c.start+min(step+length, c.steps())*c.stepTicks-2, noteOff, channel, pitch, 0)
}

// part plays a repeated rhythm above a lowest pitch. degrees gives each note's distances from the bar's root.
func (c *composer) part(channel int, programs []int, lowest int, lengths []int, degrees func() []int) {
	c.add(c.start, program, channel, c.pick(programs...))
	c.add(c.start, control, channel, reverb, c.IntN(128))
	c.add(c.start, control, channel, modulation, c.pick(0, 0, 40, 90))
	rhythm := []int{c.pick(lengths...), c.pick(lengths...), c.pick(lengths...), c.pick(lengths...)}
	loudness, staccato := 50+c.IntN(50), c.IntN(4) == 0
	for i, step := 0, 0; step < c.steps(); i++ {
		length := rhythm[i%len(rhythm)]
		held := length
		if staccato {
			held = (length + 1) / 2
		}
		for _, degree := range degrees() {
			degree += c.roots[step/16%len(c.roots)]
			c.note(channel, step, held, lowest+c.key+12*(degree/7)+c.scale[degree%7], loudness)
		}
		step += length
	}
}

// melody wanders by small intervals, and rests now and then.
func (c *composer) melody() func() []int {
	degree := c.IntN(7)
	return func() []int {
		if c.IntN(7) == 0 {
			return nil
		}
		degree = min(max(degree+c.IntN(5)-2, 0), 9)
		return []int{degree}
	}
}

func (c *composer) drums() {
	c.add(c.start, program, drumChannel, c.pick(0, 8, 16, 24, 25, 32, 40))
	kick, snare, cymbal, other := c.pick(35, 36), c.pick(37, 38, 39, 40), c.pick(42, 42, 44, 46, 51, 54, 69, 70), 41+c.IntN(36)
	cymbalEvery, extraKick, otherAt, loudness := c.pick(1, 2, 2, 4), c.IntN(16), c.IntN(8), 65+c.IntN(40)
	for step := range c.steps() {
		plays := []bool{step%8 == 0 || step%16 == extraKick, step%8 == 4, step%cymbalEvery == 0, step%8 == otherAt && c.IntN(2) == 0}
		for i, drum := range []int{kick, snare, cymbal, other} {
			if plays[i] {
				c.note(drumChannel, step, 1, drum, loudness)
			}
		}
	}
}

func (c *composer) piece(index int) {
	c.start, c.stepTicks, c.key = 1000*pieceSeconds*index, 90+c.IntN(140), c.IntN(12)
	c.scale, c.roots = scales[c.IntN(len(scales))], []int{0, c.IntN(7), c.IntN(7), c.pick(3, 4)}
	low, middle, high := basses, chords, leads
	if c.IntN(4) == 0 {
		low, middle, high = []int{42, 43}, strings, strings
	} else if c.IntN(5) > 0 {
		c.drums()
	}
	parts := []func(){
		func() { c.part(0, low, 28, []int{2, 2, 4, 4, 8}, func() []int { return []int{c.pick(0, 0, 4)} }) },
		func() { c.part(1, middle, 45, []int{2, 4, 8, 16}, func() []int { return []int{0, 2, 4, 7} }) },
		func() { c.part(2, middle, 50, []int{1, 2, 2}, func() []int { return []int{c.pick(0, 2, 4, 7)} }) },
		func() { c.part(3, high, 55, []int{1, 2, 2, 4, 6, 8}, c.melody()) },
		func() { c.part(4, high, 43, []int{2, 4, 8}, c.melody()) },
	}
	for _, i := range c.Perm(len(parts))[:c.pick(1, 2, 3, 4, 4, 5)] {
		parts[i]()
	}
}

// file returns the events as a standard MIDI file of one track.
func file(events []event) []byte {
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Compare(a.tick, b.tick) })
	var track []byte
	now := 0
	for _, e := range events {
		delta := e.tick - now
		for shift := 21; shift > 0; shift -= 7 {
			if delta>>shift > 0 {
				track = append(track, byte(delta>>shift)|0x80)
			}
		}
		track = append(track, byte(delta)&0x7f)
		track = append(track, e.bytes...)
		now = e.tick
	}
	track = append(track, 0, 0xff, 0x2f, 0) // the end of the track
	header := binary.BigEndian.AppendUint16([]byte("MThd\x00\x00\x00\x06\x00\x00\x00\x01"), ticksPerQuarter)
	header = binary.BigEndian.AppendUint32(append(header, "MTrk"...), uint32(len(track)))
	return append(header, track...)
}

func main() {
	c := composer{Rand: rand.New(rand.NewPCG(1, 1))}
	for index := range pieces {
		c.piece(index)
	}
	if _, err := os.Stdout.Write(file(c.events)); err != nil {
		log.Fatal(err)
	}
}
