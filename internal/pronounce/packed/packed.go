// Package packed reads and writes the numbers and texts of stored dictionaries and guessers:
// uvarints, and texts after their lengths. It reads a string in place.
package packed

import "encoding/binary"

// A Cursor takes from the front of Rest. Past the end, or at anything malformed, it returns zero values and sets Failed.
type Cursor struct {
	Rest   string
	Failed bool
}

// Number reads one of up to 28 bits.
func (c *Cursor) Number() int {
	value := 0
	for i := 0; i < len(c.Rest) && i < 4; i++ {
		value |= int(c.Rest[i]&0x7f) << (7 * i)
		if c.Rest[i] < 0x80 {
			c.Rest = c.Rest[i+1:]
			return value
		}
	}
	c.Rest, c.Failed = "", true
	return 0
}

// AtMost reads a number that may not exceed a limit.
func (c *Cursor) AtMost(limit int) int {
	if n := c.Number(); n <= limit {
		return n
	}
	c.Rest, c.Failed = "", true
	return 0
}

// Text reads a length, and so many bytes.
func (c *Cursor) Text() string {
	n := c.Number()
	if n > len(c.Rest) {
		c.Rest, c.Failed = "", true
		return ""
	}
	text := c.Rest[:n]
	c.Rest = c.Rest[n:]
	return text
}

// AppendNumber writes what [Cursor.Number] reads.
func AppendNumber(dst []byte, n int) []byte { return binary.AppendUvarint(dst, uint64(n)) }

// AppendText writes what [Cursor.Text] reads.
func AppendText(dst []byte, text string) []byte { return append(AppendNumber(dst, len(text)), text...) }
