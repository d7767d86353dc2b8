package textfile

import (
	"encoding/xml"
	"io"
	"strings"
)

// XML returns a parser for text that is decoded already, whatever it declares.
func XML(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}
