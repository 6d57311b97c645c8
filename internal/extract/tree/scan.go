package tree

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxAttributes is how many attributes of one tag are kept.
const maxAttributes = 128

// token is text or a tag. Its strings are parts of the source, and its attributes last until the next token.
type token struct {
	kind        html.TokenType
	data        string
	tag         atom.Atom
	attributes  []html.Attribute
	selfClosing bool
}

// scanner cuts a page into tokens, passing over comments and declarations.
type scanner struct {
	rest string
	token
}

// next reads a token, or reports that there is none. CDATA is text only in foreign content.
func (s *scanner) next(foreign bool) bool {
	for s.rest != "" {
		if end := markupAt(s.rest); end > 0 {
			s.kind, s.data, s.rest = html.TextToken, unescape(s.rest[:end], false), s.rest[end:]
			return true
		}
		switch rest := s.rest; {
		case isLetter(rest[1]):
			s.kind = html.StartTagToken
			return s.readTag(rest[1:])
		case rest[1] == '/' && len(rest) > 2 && isLetter(rest[2]):
			s.kind = html.EndTagToken
			return s.readTag(rest[2:])
		case strings.HasPrefix(rest, "<!--"):
			s.rest = afterComment(rest)
		case foreign && strings.HasPrefix(rest, "<![CDATA["):
			s.kind = html.TextToken
			s.data, s.rest, _ = strings.Cut(rest[len("<![CDATA["):], "]]>")
			return true
		default:
			_, s.rest, _ = strings.Cut(rest, ">")
		}
	}
	return false
}

// markupAt returns where the first tag, comment or declaration starts, or the end.
func markupAt(s string) int {
	for at := 0; ; at++ {
		if s[at] != '<' {
			step := strings.IndexByte(s[at:], '<')
			if step < 0 {
				return len(s)
			}
			at += step
		}
		if at+1 == len(s) {
			return len(s)
		}
		if c := s[at+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			return at
		}
	}
}

func afterComment(s string) string {
	for at := len("<!--"); ; at++ {
		step := strings.IndexByte(s[at:], '>')
		if step < 0 {
			return ""
		}
		if at += step; strings.HasSuffix(s[:at], "--") || strings.HasSuffix(s[len("<!--"):at], "--!") {
			return s[at+1:]
		}
	}
}

// readTag reads from a tag's name to its end. A tag that the page ends in is no token.
func (s *scanner) readTag(rest string) bool {
	s.data, rest = cutName(rest, endsTagName)
	s.tag, s.attributes = atom.Lookup([]byte(s.data)), s.attributes[:0]
	for s.selfClosing = false; rest != ""; {
		switch c := rest[0]; {
		case c == '>':
			s.rest = rest[1:]
			return true
		case marks[c]&endsTagName != 0:
			s.selfClosing, rest = c == '/', rest[1:]
		default:
			s.selfClosing, rest = false, s.readAttribute(rest)
		}
	}
	return false
}

func (s *scanner) readAttribute(rest string) string {
	var key, value string
	key, rest = cutName(rest, endsKey)
	if rest = skipSpace(rest); rest != "" && rest[0] == '=' {
		end := 0
		if rest = skipSpace(rest[1:]); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
			if end = strings.IndexByte(rest[1:], rest[0]); end < 0 {
				return ""
			}
			value, rest = rest[1:end+1], rest[end+2:]
		} else {
			for end < len(rest) && marks[rest[end]]&space == 0 && rest[end] != '>' {
				end++
			}
			value, rest = rest[:end], rest[end:]
		}
	}
	if len(s.attributes) < maxAttributes && !hasKey(s.attributes, key) {
		s.attributes = append(s.attributes, html.Attribute{Key: key, Val: unescape(value, true)})
	}
	return rest
}

func hasKey(attributes []html.Attribute, key string) bool {
	return slices.ContainsFunc(attributes, func(a html.Attribute) bool { return a.Key == key })
}

// rawText reads up to the end tag of an element that holds no markup.
func (s *scanner) rawText(name string) (text string) {
	// A script may hold a comment, and in that a whole script.
	inComment, inScript := false, false
	for at := 0; ; at++ {
		step := strings.IndexByte(s.rest[at:], '<')
		if step < 0 {
			text, s.rest = s.rest, ""
			return text
		}
		if inComment && strings.Contains(s.rest[at:at+step], "-->") {
			inComment, inScript = false, false
		}
		at += step
		switch tag := s.rest[at+1:]; {
		case strings.HasPrefix(tag, "/") && startsWithName(tag[1:], name):
			if !inScript {
				text, s.rest = s.rest[:at], s.rest[at:]
				return text
			}
			inScript = false
		case inComment:
			inScript = inScript || startsWithName(tag, name)
		default:
			inComment = strings.HasPrefix(tag, "!--") && name == "script"
		}
	}
}

func startsWithName(s, name string) bool {
	return len(s) > len(name) && marks[s[len(name)]]&endsTagName != 0 && strings.EqualFold(s[:len(name)], name)
}

// mark is what a byte means inside a tag.
type mark uint8

const (
	space mark = 1 << iota
	slashOrEnd
	equals
	capital

	endsTagName = space | slashOrEnd
	endsKey     = endsTagName | equals
)

var marks = func() [256]mark {
	table := [256]mark{' ': space, '\t': space, '\n': space, '\f': space, '/': slashOrEnd, '>': slashOrEnd, '=': equals}
	for c := 'A'; c <= 'Z'; c++ {
		table[c] = capital
	}
	return table
}()

// cutName returns, in lower case, the first byte of s and those after it up to one of ends.
func cutName(s string, ends mark) (name, rest string) {
	end, seen := 1, marks[s[0]]
	for ; end < len(s) && marks[s[end]]&ends == 0; end++ {
		seen |= marks[s[end]]
	}
	if seen&capital != 0 {
		return strings.ToLower(s[:end]), s[end:]
	}
	return s[:end], s[end:]
}

func skipSpace(s string) string {
	for s != "" && marks[s[0]]&space != 0 {
		s = s[1:]
	}
	return s
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// unescape replaces character references. In an attribute, ?a=1&copy=2 and &notes are none.
func unescape(s string, inAttribute bool) string {
	at := strings.IndexByte(s, '&')
	if at < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for ; at >= 0; at = strings.IndexByte(s, '&') {
		end := at + 1
		for end < len(s) && (isLetter(s[end]) || s[end]-'0' < 10 || s[end] == '#' && end == at+1) {
			end++
		}
		if end < len(s) && (s[end] == ';' || s[end] == '=') {
			end++
		}
		out.WriteString(s[:at])
		out.WriteString(character(s[at:end], inAttribute))
		s = s[end:]
	}
	out.WriteString(s)
	return out.String()
}

func character(reference string, inAttribute bool) string {
	switch reference {
	case "&amp;", "&#038;", "&":
		return "&"
	case "&quot;", "&#34;":
		return `"`
	case "&#39;", "&#x27;":
		return "'"
	case "&lt;":
		return "<"
	case "&gt;":
		return ">"
	case "&nbsp;":
		return "\u00a0"
	}
	text := html.UnescapeString(reference)
	// What is left of the name follows the character.
	if inAttribute && reference[1] != '#' && len(text) > 1 && text[len(text)-1] < utf8.RuneSelf {
		return reference
	}
	return text
}
