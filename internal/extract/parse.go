package extract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// MaxElements is the most start tags that a page may have. It holds a page's memory under 500 MB.
	MaxElements = 600_000
	// maxParseTime stops markup on which the parser is quadratic, such as a tag with a million attributes.
	maxParseTime = 10 * time.Second
	// maxOpen is how deep a flattened page nests, not counting the tags that close by themselves.
	// A table adds three of those to each level, and the parser refuses more than 512.
	maxOpen = 120
	// plainPrefix makes a formatting element an ordinary one for as long as the parser looks.
	plainPrefix = "fetchmill-"
)

// ErrTooComplex is returned, wrapped with the limit that it met, for a page that cannot be parsed in bounded time and memory.
var ErrTooComplex = errors.New("the HTML is too complex")

// parseTree returns the tree that a browser would build, and roughly how many elements it has.
// A page that nests too deep for the parser is flattened first.
func parseTree(source []byte) (*html.Node, int, error) {
	source = bytes.TrimPrefix(source, []byte("\ufeff"))
	deadline := time.Now().Add(maxParseTime)
	tags, formatting := countTags(source)
	// The parser copies each unclosed formatting element into every later paragraph.
	if tags*(1+min(formatting, 512)) < 4*MaxElements && tags < MaxElements {
		root, err := html.Parse(&timedReader{source, deadline})
		if err == nil || errors.Is(err, ErrTooComplex) {
			return root, tags, err
		}
	}
	flat, err := flatten(&timedReader{source, deadline})
	if err != nil {
		return nil, 0, err
	}
	root, err := html.Parse(&timedReader{flat, deadline})
	if errors.Is(err, ErrTooComplex) {
		return nil, 0, err
	} else if err != nil {
		return nil, 0, fmt.Errorf("%w: %w", ErrTooComplex, err)
	}
	for n := range root.Descendants() {
		if name, renamed := strings.CutPrefix(n.Data, plainPrefix); renamed && n.Type == html.ElementNode {
			n.Data, n.DataAtom = name, atom.Lookup([]byte(name))
		}
	}
	return root, min(tags, MaxElements), nil
}

// countTags returns upper bounds on the start tags in source, and on those of formatting elements.
func countTags(source []byte) (tags, formatting int) {
	for {
		at := bytes.IndexByte(source, '<')
		if at < 0 {
			return tags, formatting
		}
		source = source[at+1:]
		var name [7]byte
		n := 0
		for ; n < len(source) && n < len(name) && source[n]|0x20 >= 'a' && source[n]|0x20 <= 'z'; n++ {
			name[n] = source[n] | 0x20
		}
		if n > 0 {
			tags++
		}
		if isFormatting(name[:n]) {
			formatting++
		}
	}
}

// isFormatting leaves out a, of which only one is ever open.
func isFormatting(name []byte) bool {
	switch string(name) {
	case "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u":
		return true
	default:
		return false
	}
}

// flatten rewrites a page so that the parser's work is linear: it closes half the open elements
// whenever maxOpen are, and disguises the formatting elements.
func flatten(source io.Reader) ([]byte, error) {
	var f flattener
	z := html.NewTokenizer(source)
	for tags := 0; ; {
		kind := z.Next()
		if kind == html.ErrorToken {
			if errors.Is(z.Err(), io.EOF) {
				return f.out, nil
			}
			return nil, z.Err()
		}
		if kind == html.TextToken || kind == html.CommentToken || kind == html.DoctypeToken {
			f.out = append(f.out, z.Raw()...)
			continue
		}
		name, _ := z.TagName()
		if kind == html.EndTagToken {
			f.end(name)
			continue
		}
		if tags++; tags > MaxElements {
			return nil, fmt.Errorf("%w: it has more than %d elements", ErrTooComplex, MaxElements)
		}
		f.start(name, z.Raw(), kind == html.SelfClosingTagToken)
	}
}

type flattener struct {
	out  []byte
	open []string
}

func (f *flattener) start(name, tag []byte, selfClosing bool) {
	isForeign := func(name string) bool { return name == "svg" || name == "math" }
	if !closesItself(name) && (!selfClosing || !isForeign(string(name)) && !slices.ContainsFunc(f.open, isForeign)) {
		if len(f.open) == maxOpen {
			f.closeDownTo(maxOpen / 2)
		}
		f.open = append(f.open, atom.String(name))
	}
	f.out = append(f.out, '<')
	if isFormatting(name) {
		f.out = append(f.out, plainPrefix...)
	}
	f.out = append(f.out, tag[1:]...)
}

func (f *flattener) end(name []byte) {
	for i, open := range slices.Backward(f.open) {
		if open == string(name) {
			f.closeDownTo(i)
			return
		}
	}
	if closesItself(name) {
		f.writeEnd(string(name))
	}
}

func (f *flattener) closeDownTo(depth int) {
	for _, name := range slices.Backward(f.open[depth:]) {
		f.writeEnd(name)
	}
	f.open = f.open[:depth]
}

func (f *flattener) writeEnd(name string) {
	f.out = append(f.out, "</"...)
	if isFormatting([]byte(name)) {
		f.out = append(f.out, plainPrefix...)
	}
	f.out = append(append(f.out, name...), '>')
}

// closesItself is true of void elements and of those whose end tag is optional.
func closesItself(name []byte) bool {
	switch string(name) {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr",
		"html", "head", "body", "p", "li", "dt", "dd", "option", "thead", "tbody", "tfoot", "tr", "td", "th", "colgroup":
		return true
	default:
		return false
	}
}

// timedReader hands out its bytes in small parts until the deadline.
type timedReader struct {
	rest     []byte
	deadline time.Time
}

func (r *timedReader) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	if time.Until(r.deadline) < 0 {
		return 0, fmt.Errorf("%w: parsing took more than %v", ErrTooComplex, maxParseTime)
	}
	n := copy(p, r.rest[:min(len(r.rest), 8<<10)])
	r.rest = r.rest[n:]
	return n, nil
}
