package numfmt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type kind int

const (
	literal kind = iota
	// digit is 0, # or ?.
	digit
	point
	comma
	percent
	exponent
	slash
	textValue
	general
	// clock is a part of a date or a time, such as mm, in lower case. elapsed is one in brackets, which does not wrap.
	clock
	elapsed
	meridiem
)

type token struct {
	kind kind
	text string
}

// section is the part of a code between semicolons.
type section struct {
	tokens    []token
	condition condition
	// foreign says that the section names a language other than English, or the reader's own.
	foreign bool
}

func (s *section) has(k kind) bool { return s.index(k) >= 0 }

func (s *section) index(k kind) int {
	return slices.IndexFunc(s.tokens, func(t token) bool { return t.kind == k })
}

func (s *section) add(k kind, text string) { s.tokens = append(s.tokens, token{k, text}) }

var (
	signs        = map[rune]kind{'0': digit, '#': digit, '?': digit, '.': point, ',': comma, '%': percent, '/': slash, '@': textValue}
	generalCode  = regexp.MustCompile(`^(?i:general|standard|G/標準|G/通用格式|G/표준)`)
	exponentCode = regexp.MustCompile(`^[Ee][+-]`)
	meridiemCode = regexp.MustCompile(`^(?i:am/pm|a/p|上午/下午)`)
	clockCode    = regexp.MustCompile(`^(?i:y+|m+|d+|h+|s+|e+|g+|b+|aaa+)`)
	elapsedCode  = regexp.MustCompile(`^(?i:h+|m+|s+)$`)
	comparison   = regexp.MustCompile(`^([<>=]{1,2}) *(\S+)$`)
	englishCode  = regexp.MustCompile(`^(?i:[0-9a-f]{0,2}09|en\b.*)$`)
)

func sectionsOf(code string) []section {
	sections := []section{{}}
	for code != "" {
		if rest, ends := strings.CutPrefix(code, ";"); ends {
			sections, code = append(sections, section{}), rest
		} else {
			code = sections[len(sections)-1].read(code)
		}
	}
	return sections
}

// read takes one token, and returns the rest of the code.
func (s *section) read(code string) string {
	for _, word := range []struct {
		kind    kind
		pattern *regexp.Regexp
	}{{general, generalCode}, {exponent, exponentCode}, {meridiem, meridiemCode}, {clock, clockCode}} {
		if text := word.pattern.FindString(code); text != "" {
			s.add(word.kind, strings.ToLower(text))
			return code[len(text):]
		}
	}
	first, size := utf8.DecodeRuneInString(code)
	rest := code[size:]
	_, next := utf8.DecodeRuneInString(rest)
	switch first {
	case '"':
		text, after, _ := strings.Cut(rest, `"`)
		s.add(literal, text)
		return after
	case '[':
		text, after, _ := strings.Cut(rest, "]")
		s.readBracket(text)
		return after
	case '\\':
		s.add(literal, rest[:next])
		return rest[next:]
	case '_', '*': // padding
		return rest[next:]
	default:
		s.add(signs[first], string(first))
		return rest
	}
}

// readBracket ignores a colour.
func (s *section) readBracket(text string) {
	if match := comparison.FindStringSubmatch(text); match != nil {
		limit, _ := strconv.ParseFloat(match[2], 64)
		s.condition = condition{match[1], limit}
	} else if elapsedCode.MatchString(text) {
		s.add(elapsed, strings.ToLower(text))
	} else if local, found := strings.CutPrefix(text, "$"); found {
		currency, language, _ := strings.Cut(local, "-")
		s.add(literal, currency)
		s.foreign = language != "" && !englishCode.MatchString(language)
	}
}
