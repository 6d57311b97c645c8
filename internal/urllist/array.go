package urllist

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/content/csv"
	"github.com/fetchmill/fetchmill/jobs"
)

// arrayStart tells a JSON array from a line such as [::1]:8080 or [a link](…). Its first group is the remarks above the array.
var arrayStart = regexp.MustCompile(`^((?:\s*(?:#|//|\x60{3})[^\r\n]*[\r\n])*)\s*\[\s*(["{\[\]]|null\b|$)`)

// array is a JSON array of URLs or of objects, or several such arrays in a row, as the pages of an API give.
type array struct {
	// in is allowed csv.MaxBytes more for each item.
	in      *io.LimitedReader
	decoder *json.Decoder
	isOpen  bool
	items   int
	column  string
	// objects is set by the first object.
	objects *lineList
}

func newArray(r io.Reader, column string) *array {
	in := &io.LimitedReader{R: r}
	return &array{in: in, decoder: json.NewDecoder(in), column: column}
}

func (a *array) next() (Row, error) {
	for {
		item, err := a.nextItem()
		if errors.Is(err, io.EOF) && !a.isOpen && a.in.N > 0 {
			return Row{}, io.EOF
		}
		var entry jobs.Entry
		if a.items++; err == nil {
			entry, err = a.entry(item)
		}
		switch {
		case err != nil && a.in.N == 0:
			return Row{}, fmt.Errorf("item %d: the item is longer than 1 MiB", a.items)
		case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
			return Row{}, fmt.Errorf("item %d: the JSON array is cut short", a.items)
		case err != nil:
			return Row{}, fmt.Errorf("item %d: %w", a.items, err)
		case entry.Input != "":
			return Row{Unit: "item", Number: a.items, Entry: entry}, nil
		}
	}
}

func (a *array) nextItem() (json.RawMessage, error) {
	a.in.N = csv.MaxBytes
	for !a.isOpen || !a.decoder.More() {
		token, err := a.decoder.Token()
		if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax && !a.isOpen && a.endsInRemarks() {
			return nil, io.EOF
		} else if err != nil {
			return nil, notJSON(err)
		}
		if !a.isOpen && token != json.Delim('[') {
			return nil, errors.New("something other than an array follows the JSON array")
		}
		a.isOpen = !a.isOpen
	}
	var item json.RawMessage
	err := a.decoder.Decode(&item)
	return item, notJSON(err)
}

// endsInRemarks reads what is left, and reports whether that is only comments or the fence of a Markdown block.
func (a *array) endsInRemarks() bool {
	rest, err := io.ReadAll(io.MultiReader(a.decoder.Buffered(), a.in))
	for line := range bytes.Lines(rest) {
		if !isRemark(string(line)) {
			return false
		}
	}
	return err == nil
}

func notJSON(err error) error {
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		return fmt.Errorf("not valid JSON: %w", err)
	}
	return err
}

// entry has no input for null and "", which are skipped as blank lines are.
func (a *array) entry(item json.RawMessage) (entry jobs.Entry, err error) {
	switch {
	case !utf8.Valid(item):
		return entry, errors.New("the text is not UTF-8; save the file as UTF-8")
	case item[0] == '[':
		return entry, errors.New("the item is an array; give an array of URLs, or of objects that each have one")
	case item[0] == '{':
		if a.objects == nil {
			if a.objects, err = newObjectList(item, a.column); err != nil {
				return entry, err
			}
		}
		var compact bytes.Buffer
		_ = json.Compact(&compact, item) // it has just been parsed
		return a.objects.objectEntry(compact.String()), nil
	case json.Unmarshal(item, &entry.Input) == nil:
		return jobs.Entry{Input: unwrap(csv.Trim(entry.Input))}, nil
	default:
		return jobs.Entry{Input: string(item)}, nil
	}
}
