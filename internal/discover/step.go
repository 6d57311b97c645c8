package discover

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

var stepText = regexp.MustCompile(`(?i)^[\s<>«»‹›←→]*(?:[<>«»‹›←→]|` +
	`(?:next|prev|previous|older|newer|earlier|later|weiter|zurück|nächste|suivante?|précédente?|siguiente|anterior|下一页|次へ)` +
	`(?: (?:page|posts|entries|results|day|week|month|year|seite|\d+))?(?: \(.+\))?)[\s<>«»‹›←→]*$`)

// isStep reports whether the link turns the page: by its rel, by its text, or as the only one that counts the page's URL up or down.
func (l *Link) isStep() bool {
	if l.Marks.Has(fetch.LinkNext) || stepText.MatchString(l.Text) {
		return true
	}
	from := l.From
	if n, err := strconv.Atoi(l.Text); err == nil && hasNumber(l.URL, n) {
		return n == 2 || hasNumber(from.URL, n-1)
	}
	return withoutDigits(l.URL) == withoutDigits(from.URL) && from.countPeers() <= 2 // one goes back, and one on
}

// countPeers counts the page's links that differ from its own URL only in numbers.
func (p *Page) countPeers() int {
	if p.peers == 0 {
		own := withoutDigits(p.URL)
		for _, link := range p.links {
			if link.URL != p.URL && withoutDigits(link.URL) == own {
				p.peers++
			}
		}
	}
	return p.peers
}

func hasNumber(u jobs.URL, n int) bool {
	return slices.Contains(strings.FieldsFunc(u.Target(), func(r rune) bool { return r < '0' || r > '9' }), strconv.Itoa(n))
}

func withoutDigits(u jobs.URL) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, u.Target())
}
