package mcptools

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/transform"

	"github.com/fetchmill/fetchmill/internal/content"
)

// textWindow returns at most size UTF-16 code units of text from offset on, where they end, and how many text has.
// It holds whole characters, and at least one.
func textWindow(text string, offset int64, size int) (window string, end, total int64) {
	from, to := len(text), len(text)
	end = offset
	for i, c := range text {
		total += int64(utf16.RuneLen(c))
		switch {
		case total <= offset:
		case from > i:
			from, end = i, total
		case total <= offset+int64(size):
			end = total
		case to > i:
			to = i
		}
	}
	return text[from:to], end, total
}

// byteWindow returns at most size bytes of body from offset on, their text, and how many characters decoding lost.
// It holds whole characters, and at least one. With more, the last character of body may be cut.
func byteWindow(charset content.Charset, body []byte, more bool, offset, size int) (window []byte, text string, lost int) {
	decoder := decoderOf(charset)
	if charset.Name == "iso-2022-jp" { // the one whose escapes hold for all that follows
		decodeWhole(decoder, body[:offset], false)
	}
	rest := body[offset:]
	var used int
	for end := min(size, len(rest)); used == 0 && end <= len(rest) && len(rest) > 0; end++ {
		text, used = decodeWhole(decoder, rest[:end], end == len(rest) && !more)
	}
	if used == 0 {
		text, used = decodeWhole(decoder, rest, true)
	}
	window, lost = rest[:used], strings.Count(text, string(utf8.RuneError))
	if charset.Name == "utf-8" {
		lost -= bytes.Count(window, []byte(string(utf8.RuneError)))
	}
	if offset == 0 && charset.Source == content.SourceBOM {
		text = strings.TrimPrefix(text, "\ufeff")
	}
	return window, text, lost
}

func decoderOf(c content.Charset) transform.Transformer {
	encoding, _ := htmlcharset.Lookup(strings.Replace(c.Name, "gbk", "gb18030", 1))
	return encoding.NewDecoder()
}

// decodeWhole decodes the whole characters at the start of source, and returns how many bytes they were.
func decodeWhole(decoder transform.Transformer, source []byte, atEnd bool) (text string, used int) {
	decoded := make([]byte, utf8.UTFMax*(len(source)+1))
	n, used, _ := decoder.Transform(decoded, source, atEnd) // its only error is that of a cut character
	return string(decoded[:n]), used
}
