package meta

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/jobs"
)

var publishedTags = [...]string{
	"article:published_time", "datepublished", "og:published_time", "og:article:published_time", "article:published", "published_time",
	"pubdate", "publishdate", "publish-date", "publish_date", "publication_date", "citation_publication_date", "citation_date",
	"dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date", "dcterms.date", "parsely-pub-date", "sailthru.date", "date", "datecreated",
}

// findDate returns when the page was published. Failing that, it settles for when it was changed.
func (d *declared) findDate(page *blocks.Page, title int, url jobs.URL, kinds Kinds) time.Time {
	if date := parseDate(d.published); !date.IsZero() {
		return date
	}
	for _, tag := range publishedTags {
		if date := parseDate(d.tags[tag]); !date.IsZero() {
			return date
		}
	}
	for i := range nearTitle(page, title) {
		if date := dateIn(page, i); !date.IsZero() {
			return date
		}
	}
	if date := parseDate(url.Path()); !date.IsZero() {
		return date
	}
	for _, e := range page.Elements {
		if e.Node.DataAtom == atom.Time && !e.Within.Has(blocks.InNav|blocks.InAside|blocks.InLink) && int(e.Blocks.Start) >= title {
			if date := parseDate(dom.Attr(e.Node, "datetime")); !date.IsZero() {
				return date
			}
		}
	}
	if !kinds.isSigned() {
		return time.Time{}
	}
	for i := range afterTitle(page, title) {
		if b := &page.Blocks[i]; b.Digits >= 5 && (marksDate(page.Box(i)) || marksDate(page.Elements[b.Owner].Node)) {
			if date := dateIn(page, i); !date.IsZero() {
				return date
			}
		}
	}
	return parseDate(cmp.Or(d.modified, d.tag("article:modified_time", "og:updated_time", "datemodified")))
}

func marksDate(n *html.Node) bool {
	class := strings.ToLower(dom.Attr(n, "class"))
	return strings.Contains(class, "date") || strings.Contains(class, "meta") || strings.Contains(class, "publish") || strings.Contains(class, "posted")
}

func dateIn(page *blocks.Page, i int) time.Time {
	b := &page.Blocks[i]
	for _, leaf := range page.Leaves[b.Leaves.Start:b.Leaves.End] {
		if date := parseDate(dom.Attr(page.Elements[leaf.Element].Node, "datetime")); !date.IsZero() {
			return date
		}
	}
	// A date in a sentence or a table is that of something else.
	if b.Digits < 5 || b.EndsSentence() && b.Words > 8 || page.Within(i).Has(blocks.InHeading|blocks.InTable) && b.Words > 4 {
		return time.Time{}
	}
	return parseDate(page.Text(i))
}

var (
	yearFirst  = regexp.MustCompile(`(?:^|\D)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?:\D|$)`)
	dayFirst   = regexp.MustCompile(`(?:^|\D)(\d\d?)(?:st|nd|rd|th|er|\.)?(?: de| of)?[ -](\pL{3,10})[.,]?(?: de)?[ -](\d{4})`)
	monthFirst = regexp.MustCompile(`(\pL{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})`)
	yearLast   = regexp.MustCompile(`(?:^|\D)(\d\d?)([./])(\d\d?)[./](\d{4})`)
)

// monthStarts holds how each month's name begins in English, German, French, Spanish, Italian, Portuguese, Dutch and Russian.
var monthStarts = [...]string{
	"jan ene gen янв", "feb fév fev фев", "mar mär maa мар", "apr avr abr апр", "may mai mag mei мая май", "jun juin giu июн",
	"jul juil lug июл", "aug aoû ago авг", "sep set сен", "oct okt ott out окт", "nov ноя", "dec dez déc dic дек",
}

// parseDate finds a timestamp or a date in s. One without a zone is taken as UTC. It returns zero if there is none.
func parseDate(s string) time.Time {
	if s = clean(s); len(s) < len("1.1.2000") || !strings.Contains(s, "20") && !strings.Contains(s, "19") {
		return time.Time{}
	}
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.DateTime, "20060102"} {
		if t, err := time.Parse(layout, s); err == nil && isPlausible(t.Year()) {
			return t
		}
	}
	if m := yearFirst.FindStringSubmatch(s); m != nil {
		return date(m[1], number(m[2]), m[3])
	}
	if m := monthFirst.FindStringSubmatch(s); m != nil && monthNamed(m[1]) > 0 {
		return date(m[3], monthNamed(m[1]), m[2])
	}
	if m := dayFirst.FindStringSubmatch(s); m != nil {
		return date(m[3], monthNamed(m[2]), m[1])
	}
	if m := yearLast.FindStringSubmatch(s); m != nil {
		if m[2] == "." || number(m[1]) > 12 {
			return date(m[4], number(m[3]), m[1])
		}
		return date(m[4], number(m[1]), m[3])
	}
	return time.Time{}
}

func monthNamed(name string) int {
	name = strings.ToLower(name)
	for i, starts := range monthStarts {
		for start := range strings.FieldsSeq(starts) {
			if strings.HasPrefix(name, start) {
				return i + 1
			}
		}
	}
	return 0
}

func date(year string, month int, day string) time.Time {
	t := time.Date(number(year), time.Month(month), number(day), 0, 0, 0, 0, time.UTC)
	if !isPlausible(t.Year()) || int(t.Month()) != month || t.Day() != number(day) {
		return time.Time{}
	}
	return t
}

// isPlausible rules out the epochs that templates print for a missing date.
func isPlausible(year int) bool { return year > 1970 && year < 2100 }

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
