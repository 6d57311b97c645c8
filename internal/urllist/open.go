package urllist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/content/csv"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
	return detect(csv.NewSource(in), namedTable, column)
}

func refuseOtherFormats(head []byte) error {
	first := bytes.TrimSpace(head)
	if end := bytes.IndexAny(first, "\r\n"); end >= 0 {
		first = first[:end]
	}
	starts := func(prefix string) bool { return bytes.HasPrefix(first, []byte(prefix)) }
	switch {
	case starts("%PDF-"), starts(`{\rtf`), bytes.ContainsFunc(first, isBinary), !utf8.Valid(first) && bytes.ContainsRune(head, 0):
		return fmt.Errorf("not a text list (it reads as %s); give lines, CSV, TSV or JSON in UTF-8, or an XLSX or ODS workbook",
			mimetype.Detect(head))
	case starts("<") && !starts("<http"):
		return errors.New("XML or HTML, not a list; for a sitemap or a feed, give its URL to --sitemap")
	}
	return nil
}

func isBinary(r rune) bool { return r < ' ' && r != '\t' && r != '\f' && r != csv.DOSEnd }
