package content

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// Source names the rule that chose a charset.
type Source string

// The rules, in the order in which they are tried.
const (
	SourceBOM         Source = "bom"
	SourceContentType Source = "content-type"
	SourceHTMLMeta    Source = "html-meta"
	SourceXMLDecl     Source = "xml-decl"
	SourceUTF8Valid   Source = "utf8-valid"
	SourceFallback    Source = "fallback"
)

// Charset is the encoding of a body.
type Charset struct {
	// Name is the WHATWG name in lower case, such as utf-8, gbk or shift_jis.
	Name   string
	Source Source
}

const (
	utf8Name     = "utf-8"
	fallbackName = "windows-1252"
	// prescanLength is how far a meta tag counts outside the head.
	prescanLength = 1024
)

var xmlDeclaration = regexp.MustCompile(`^\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']+)`)

// FindCharset returns the charset by the first rule that applies. Only HTML is searched for a meta tag.
func FindCharset(contentType string, kind Kind, body fetch.Body) Charset {
	if name, _ := fromBOM(body.Bytes); name != "" {
		return Charset{name, SourceBOM}
	}
	if name := fromParameter(contentType); name != "" {
		return Charset{name, SourceContentType}
	}
	if kind == HTML {
		if name := fromMeta(body.Bytes); name != "" {
			return Charset{name, SourceHTMLMeta}
		}
	}
	if match := xmlDeclaration.FindSubmatch(body.Bytes[:min(len(body.Bytes), prescanLength)]); match != nil {
		if name := asciiCompatible(lookUp(string(match[1]))); name != "" {
			return Charset{name, SourceXMLDecl}
		}
	}
	if utf8.Valid(wholeRunes(body)) {
		return Charset{utf8Name, SourceUTF8Valid}
	}
	return Charset{fallbackName, SourceFallback}
}

// Decode returns the body as UTF-8 without a byte order mark, and how many characters
// were lost. The text shares the body's memory where nothing had to change.
func (c Charset) Decode(body fetch.Body) (text []byte, lost int) {
	raw := body.Bytes
	if c.Name == utf8Name {
		raw = wholeRunes(body)
	}
	if name, length := fromBOM(raw); name == c.Name {
		raw = raw[length:]
	}
	replacement := []byte(string(utf8.RuneError))
	encoding, _ := charset.Lookup(c.Name)
	switch c.Name {
	case utf8Name:
		if utf8.Valid(raw) {
			return raw, 0
		}
		encoding, lost = unicode.UTF8, -bytes.Count(raw, replacement)
	case "gbk":
		encoding, _ = charset.Lookup("gb18030") // its superset, with which browsers decode it
	}
	text, _ = encoding.NewDecoder().Bytes(raw) // decoders replace, and never fail
	return text, lost + bytes.Count(text, replacement)
}

// wholeRunes drops the halves of UTF-8 characters at the ends of a body that was cut.
func wholeRunes(body fetch.Body) []byte {
	b := body.Bytes
	if body.Complete {
		return b
	}
	for skipped := 0; skipped < utf8.UTFMax-1 && len(b) > 0 && !utf8.RuneStart(b[0]); skipped++ {
		b = b[1:]
	}
	for last := len(b) - 1; last >= max(0, len(b)-utf8.UTFMax+1); last-- {
		if !utf8.FullRune(b[last:]) {
			return b[:last]
		}
	}
	return b
}

func fromBOM(b []byte) (name string, length int) {
	switch {
	case bytes.HasPrefix(b, []byte("\xef\xbb\xbf")):
		return utf8Name, 3
	case bytes.HasPrefix(b, []byte("\xfe\xff")):
		return "utf-16be", 2
	case bytes.HasPrefix(b, []byte("\xff\xfe")):
		return "utf-16le", 2
	default:
		return "", 0
	}
}

func fromParameter(contentType string) string {
	if match := charsetPattern.FindStringSubmatch(contentType); match != nil {
		return lookUp(match[1])
	}
	return ""
}

// fromMeta reads on to the end of a long head, as browsers do.
func fromMeta(page []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for offset, inHead := 0, true; inHead || offset < prescanLength; {
		kind := tokens.Next()
		offset += len(tokens.Raw())
		if kind == html.ErrorToken {
			break
		}
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		switch name, _ := tokens.TagName(); atom.Lookup(name) {
		case atom.Meta:
			if name := metaCharset(tokens); name != "" {
				return name
			}
		case atom.Html, atom.Head, atom.Title, atom.Base, atom.Link, atom.Script, atom.Noscript, atom.Style, atom.Object:
		default:
			inHead = false
		}
	}
	return ""
}

func metaCharset(tokens *html.Tokenizer) string {
	var direct, inContent string
	isContentType := false
	for more := true; more; {
		var key, value []byte
		switch key, value, more = tokens.TagAttr(); string(key) {
		case "charset":
			direct = lookUp(strings.TrimRight(string(value), "/;"))
		case "content":
			inContent = fromParameter(string(value))
		case "http-equiv":
			isContentType = strings.EqualFold(string(value), "content-type")
		}
	}
	if !isContentType {
		inContent = ""
	}
	return asciiCompatible(cmp.Or(direct, inContent))
}

// lookUp returns the WHATWG name for a label, or "" if there is no decoder for it.
func lookUp(label string) string {
	if _, name := charset.Lookup(label); name != "replacement" {
		return name
	}
	return ""
}

// asciiCompatible mends a name that cannot be true, since it was just read as ASCII.
func asciiCompatible(name string) string {
	switch name {
	case "utf-16be", "utf-16le":
		return utf8Name
	case "x-user-defined":
		return fallbackName
	default:
		return name
	}
}
