package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A listing is one arm64 function over virtual registers. It gets real ones by
// a linear scan, without spilling.
type listing struct {
	lines     []line
	registers int
	labels    map[string]int // the line of each
	loops     []span
}

type line struct {
	operands []any // integers and vectors among them are virtual registers
	render   func(operands []any) string
}

// A span is a range of lines, both ends included.
type span struct{ first, last int }

// An encoding is an instruction on four floats, with its register fields zero.
type encoding struct {
	name string
	bits uint32
}

func (l *listing) newRegister() int {
	l.registers++
	return l.registers
}

func (l *listing) emit(format string, operands ...any) {
	l.lines = append(l.lines, line{operands, func(real []any) string { return "\t" + fmt.Sprintf(format, real...) }})
}

// encode emits an instruction as a word. The destination comes first.
func (l *listing) encode(e encoding, registers ...vector) {
	var operands []any
	for _, v := range registers {
		operands = append(operands, v)
	}
	l.lines = append(l.lines, line{operands, func(real []any) string {
		word, names := e.bits, make([]string, len(real))
		for i, number := range real {
			word |= uint32(number.(int)) << [...]int{0, 5, 16}[i]
			names[i] = fmt.Sprintf("v%d.4s", number)
		}
		return fmt.Sprintf("\tWORD $%#x // %s %s", word, e.name, strings.Join(names, ", "))
	}})
}

func (l *listing) label(name string) {
	if l.labels == nil {
		l.labels = map[string]int{}
	}
	l.labels[name] = len(l.lines)
	l.lines = append(l.lines, line{render: func([]any) string { return name + ":" }})
}

func (l *listing) branch(instruction, label string) {
	if target, backward := l.labels[label]; backward {
		l.loops = append(l.loops, span{target, len(l.lines)})
	}
	l.emit("%s %s", instruction, label)
}

// lifetimes gives the lines over which each virtual register must be kept.
func (l *listing) lifetimes() map[any]span {
	lives := map[any]span{}
	for i, line := range l.lines {
		for _, operand := range line.operands {
			switch operand.(type) {
			case integer, vector:
				life, seen := lives[operand]
				if !seen {
					life.first = i
				}
				lives[operand] = span{life.first, i}
			}
		}
	}
	// A value that enters a loop is needed again on the next turn.
	for _, loop := range l.loops {
		for register, life := range lives {
			if life.first < loop.first && life.last >= loop.first {
				lives[register] = span{life.first, max(life.last, loop.last)}
			}
		}
	}
	return lives
}

func (l *listing) write(out *bytes.Buffer) error {
	lives, assigned := l.lifetimes(), map[any]int{}
	// The first line on which each real register is free. R18 is the platform's.
	integersFree, vectorsFree := make([]int, 18), make([]int, 32)
	for i, line := range l.lines {
		real := slices.Clone(line.operands)
		for j, operand := range line.operands {
			life, virtual := lives[operand]
			if !virtual {
				continue
			}
			if _, done := assigned[operand]; !done {
				free := integersFree
				if _, ok := operand.(vector); ok {
					free = vectorsFree
				}
				number := slices.IndexFunc(free, func(from int) bool { return from <= i })
				if number < 0 {
					return errors.New("out of registers")
				}
				assigned[operand], free[number] = number, life.last+1
			}
			real[j] = assigned[operand]
		}
		fmt.Fprintln(out, line.render(real))
	}
	return nil
}
