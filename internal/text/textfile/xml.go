package textfile

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
)

// MaxDepth is how deep the elements of XML and HTML may nest.
const MaxDepth = 512

// ErrTooDeep is for markup that nests deeper.
var ErrTooDeep = fmt.Errorf("it is nested deeper than the limit of %d elements; save what is said as plain text", MaxDepth)

// XML returns a parser for text that is decoded already, whatever it declares.
func XML(text string) (*xml.Decoder, error) {
	for i, depth := 1, 0; i < len(text); i++ {
		if pair := text[i-1 : i+1]; pair == "</" || pair == "/>" {
			depth = max(0, depth-1)
		} else if pair[0] == '<' && pair != "<!" && pair != "<?" {
			depth++
		}
		if depth > MaxDepth {
			return nil, ErrTooDeep
		}
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder, nil
}
