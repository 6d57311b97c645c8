package urllist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRowBytes bounds a line, and a row whose quoted cells span lines.
const maxRowBytes = 1 << 20

type line struct {
	number int
	text   string
}

// source yields the lines of a text, whether they end in LF, CRLF or CR.
type source struct {
	// in is nil for a source that only replays.
	in *bufio.Reader
	// replay holds lines that were read ahead, which come first.
	replay  []line
	number  int
	afterCR bool
	buf     []byte
}

// open unzips and decodes r, and tells its format.
func open(r io.Reader, namedTable bool, column string) (format, error) {
	raw := bufio.NewReader(r)
	if magic, _ := raw.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(raw)
		if err != nil {
			return nil, fmt.Errorf("not a whole gzip file: %w", err)
		}
		raw = bufio.NewReader(unzipped)
	}
	in := bufio.NewReader(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)))
	if _, err := in.Peek(1); err != nil {
		return nil, err
	}
	head, _ := in.Peek(in.Buffered())
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")):
		return newWorkbook(in, column)
	case arrayStart.Match(head):
		_, _ = in.Discard(len(arrayStart.FindSubmatch(head)[1])) // they are in the buffer
		return newArray(in, column), nil
	}
	if err := refuseOtherFormats(head); err != nil {
		return nil, err
	}
	return detect(&source{in: in}, namedTable, column)
}

func refuseOtherFormats(head []byte) error {
	first := bytes.TrimSpace(head)
	if end := bytes.IndexAny(first, "\r\n"); end >= 0 {
		first = first[:end]
	}
	starts := func(prefix string) bool { return bytes.HasPrefix(first, []byte(prefix)) }
	switch {
	case starts("%PDF-"), starts(`{\rtf`), bytes.ContainsFunc(first, isBinary), !utf8.Valid(first) && bytes.ContainsRune(head, 0):
		return fmt.Errorf("not a text list (it reads as %s); give lines, CSV, TSV or JSON in UTF-8, or an XLSX or ODS workbook", mimetype.Detect(head))
	case starts("<") && !starts("<http"):
		return errors.New("XML or HTML, not a list; for a sitemap or a feed, give its URL to --sitemap")
	}
	return nil
}

func isBinary(r rune) bool { return r < ' ' && r != '\t' && r != '\f' && r != dosEOF }

// next returns io.EOF after the last line.
func (s *source) next() (line, error) {
	if len(s.replay) > 0 {
		next := s.replay[0]
		s.replay = s.replay[1:]
		return next, nil
	}
	if s.in == nil {
		return line{}, io.EOF
	}
	s.number++
	switch err := s.fill(); {
	case errors.Is(err, io.EOF):
		if len(s.buf) == 0 {
			return line{}, io.EOF
		}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return line{}, atLine(s.number, "the file is cut short: %w", err)
	case err != nil:
		return line{}, atLine(s.number, "%w", err)
	}
	if !utf8.Valid(s.buf) {
		return line{}, atLine(s.number, "the text is not UTF-8; save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)")
	}
	return line{s.number, strings.TrimPrefix(string(s.buf), "\uFEFF")}, nil
}

// fill reads one line into buf. It never waits for a byte beyond the line's end.
func (s *source) fill() error {
	s.buf = s.buf[:0]
	for len(s.buf) <= maxRowBytes {
		c, err := s.in.ReadByte()
		if err != nil {
			return err
		}
		endOfCRLF := c == '\n' && s.afterCR
		s.afterCR = c == '\r'
		switch {
		case endOfCRLF:
		case c == '\n', c == '\r':
			return nil
		default:
			s.buf = append(s.buf, c)
		}
	}
	return errors.New("the line is longer than 1 MiB")
}

// ready reports whether another whole line has already arrived.
func (s *source) ready() bool {
	waiting, _ := s.in.Peek(s.in.Buffered())
	if s.afterCR {
		waiting = bytes.TrimPrefix(waiting, []byte("\n"))
	}
	return bytes.ContainsAny(waiting, "\r\n")
}
