package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// plain marks the bytes that never need a second look.
var plain = func() (set [256]bool) {
	for c := '!'; c <= '~'; c++ {
		set[c] = !strings.ContainsRune("\\`*_[]<&~", c)
	}
	return set
}()

// EscapeLines writes plain text as Markdown that shows the same text. Its lines stay, without their indentation.
func EscapeLines(text string) string {
	var p paragraph
	out := make([]byte, 0, len(text)+len(text)/32)
	for line := range strings.SplitSeq(text, "\n") {
		p.text(line)
		out = append(appendLine(out, p.finish()), '\n')
	}
	return string(out[:len(out)-1])
}

// text writes s so that it stays text, with its white space collapsed.
func (p *paragraph) text(s string) {
	for i := 0; i < len(s); {
		start := i
		for i < len(s) && (plain[s[i]] || s[i] == ' ' && i > start && i+1 < len(s) && plain[s[i+1]]) {
			i++
		}
		if i > start {
			p.raw(s[start:i])
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case unicode.IsSpace(r):
			p.space()
		case unicode.IsControl(r), r == '\u00ad', r == '\u200b', r == '\ufeff':
		default:
			p.begin()
			if r < utf8.RuneSelf && isMarkup(s, i) {
				p.buf = append(p.buf, '\\')
			}
			p.buf = utf8.AppendRune(p.buf, r)
		}
		i += size
	}
}

// isMarkup reports whether s[i], which is not plain, could be read as markup. Anything may follow s.
func isMarkup(s string, i int) bool {
	switch s[i] {
	case '_':
		return i == 0 || i+1 == len(s) || !isAlphanumeric(s[i-1]) || !isAlphanumeric(s[i+1])
	case '<':
		return i+1 == len(s) || s[i+1] != ' '
	case '&':
		return mayBeEntity(s[i+1:], true)
	default:
		return true
	}
}

// mayBeEntity reports whether an ampersand before rest starts a character reference. If more is set, unseen text follows.
func mayBeEntity(rest string, more bool) bool {
	for i := range len(rest) {
		if c := rest[i]; !isAlphanumeric(c) && c != '#' {
			return c == ';' && i > 0 || more && (c < ' ' || c == 0x7f || c >= utf8.RuneSelf)
		}
	}
	return more
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// FenceFor returns a run of backticks longer than any in code.
func FenceFor(code string, shortest int) string {
	run := 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		shortest = max(shortest, run+1)
	}
	return strings.Repeat("`", shortest)
}

// destination writes a URL as it must stand between a link's parentheses.
func destination(url string) string {
	const hex = "0123456789ABCDEF"
	open, closing := strings.IndexByte(url, '('), strings.IndexByte(url, ')')
	onePair := open < closing && open >= 0 && strings.Count(url, "(") == 1 && strings.Count(url, ")") == 1
	out := make([]byte, 0, 256)
	for i := range len(url) {
		switch c := url[i]; {
		case c <= ' ', c == 0x7f, c == '<', c == '>', c == '\\', c == '|', c == '`', (c == '(' || c == ')') && !onePair:
			out = append(out, '%', hex[c>>4], hex[c&15])
		case c == '&' && mayBeEntity(url[i+1:], false):
			out = append(out, "&amp;"...)
		default:
			out = append(out, c)
		}
	}
	return string(out)
}
