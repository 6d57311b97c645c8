// Package csv reads the lines of a text and the cells of CSV and TSV, for lists of URLs and for data files alike.
package csv

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// MaxBytes bounds a line, and a row whose quoted cells span lines.
const MaxBytes = 1 << 20

// Line is a line without its end. Number counts from 1.
type Line struct {
	Number int
	Text   string
}

// Source yields the lines of a text, whether they end in LF, CRLF or CR.
type Source struct {
	// in is nil for a source that only replays.
	in *bufio.Reader
	// replay holds lines that were read ahead, which come first.
	replay  []Line
	number  int
	afterCR bool
	buf     []byte
}

// NewSource returns the lines of in.
func NewSource(in *bufio.Reader) *Source { return &Source{in: in} }

// Replay makes lines come first that were read ahead. The zero Source has no others.
func (s *Source) Replay(lines []Line) *Source {
	s.replay = lines
	return s
}

// AtLine returns an error that names a line.
func AtLine(number int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", number, fmt.Errorf(format, args...))
}

// Next returns io.EOF after the last line.
func (s *Source) Next() (Line, error) {
	if len(s.replay) > 0 {
		next := s.replay[0]
		s.replay = s.replay[1:]
		return next, nil
	}
	if s.in == nil {
		return Line{}, io.EOF
	}
	s.number++
	switch err := s.fill(); {
	case errors.Is(err, io.EOF):
		if len(s.buf) == 0 {
			return Line{}, io.EOF
		}
	case errors.Is(err, io.ErrUnexpectedEOF):
		return Line{}, AtLine(s.number, "the file is cut short: %w", err)
	case err != nil:
		return Line{}, AtLine(s.number, "%w", err)
	}
	if !utf8.Valid(s.buf) {
		return Line{}, AtLine(s.number, "the text is not UTF-8; save the file as UTF-8 (in a spreadsheet, as CSV UTF-8)")
	}
	return Line{s.number, strings.TrimPrefix(string(s.buf), "\uFEFF")}, nil
}

// fill reads one line into buf. It never waits for a byte beyond the line's end.
func (s *Source) fill() error {
	s.buf = s.buf[:0]
	for len(s.buf) <= MaxBytes {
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

// Ready reports whether another whole line has already arrived.
func (s *Source) Ready() bool {
	waiting, _ := s.in.Peek(s.in.Buffered())
	if s.afterCR {
		waiting = bytes.TrimPrefix(waiting, []byte("\n"))
	}
	return bytes.ContainsAny(waiting, "\r\n")
}
