package survey

import (
	"regexp"
	"slices"
	"strings"
)

// verdict is what an error page says in the place of the page that was asked for.
type verdict struct {
	// line matches a title, heading or sentence that says this and nothing else.
	line func() *regexp.Regexp
	// plea matches what such a page goes on to tell its visitor, where an article would explain.
	plea func() *regexp.Regexp
}

var titleSeparator = regexp.MustCompile(` [|·•»›‹–—-] |\s*[|｜]\s*| :: `)

// wholeLine matches the words or the status code, with the regrets and punctuation that may stand around them.
func wholeLine(code, words string) *regexp.Regexp {
	const (
		gap    = `[^\pL\pN]*`
		regret = `(?:(?:wh?o+ps|o+[ou]ps|ups|uh.oh|oh no|(?:we.re |we are )?sorry(?:,? but)?|` +
			`hoppla|désolé|lo sentimos|抱歉|对不起|很抱歉)` + gap + `)*`
	)
	status := `(?:(?:http|error|erreur|erro|errore|fehler|fout|błąd|ошибка|hata)` + gap + `)*` + code + `(?:` + gap + `(?:error|エラー|错误))?`
	sentence := `(?:(?:` + status + `|error)` + gap + `)?` + regret + `(?:` + words + `)(?:` + gap + status + `)?`
	return regexp.MustCompile(`(?i)^` + gap + regret + `(?:` + status + `|` + sentence + `)` + gap + `$`)
}

func (p *Page) says(v verdict) bool {
	return p.prose < plenty && !p.hasCode && v.isIn(p.title, p.heading, p.opening, p.prose)
}

// isIn asks for more evidence the more prose there is. opening is the start of the visible text.
func (v verdict) isIn(title, heading string, opening []string, prose int) bool {
	const longestLine = 200
	says := func(line string) bool { return len(line) <= longestLine && v.line().MatchString(line) }
	pleads := func() bool { return slices.ContainsFunc(opening, v.plea().MatchString) }
	switch {
	case says(heading):
		return prose < 2*aSentence || pleads()
	case slices.ContainsFunc(titleSeparator.Split(title, 5), func(part string) bool { return part != heading && says(part) }):
		return heading == "" && prose < 2*aSentence || pleads()
	default:
		isSentence := func(text string) bool {
			first, _, _ := strings.Cut(strings.TrimSpace(text), ". ")
			return strings.Count(first, " ") >= 2 && says(first) // "404" or "not found" alone may be a table's cell
		}
		return prose < aFewLines && slices.ContainsFunc(opening[:min(len(opening), 2)], isSentence) && (heading == "" || pleads())
	}
}
