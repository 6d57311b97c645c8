package meta

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// maxHeadings is how many headings are weighed as the title.
const maxHeadings = 24

// findTitle returns the title and the block that states it. The heading that a reader sees wins
// over the declared titles, which add the site's name, as long as they are about the same thing.
func (d *declared) findTitle(page *blocks.Page, url jobs.URL) (string, int) {
	site := letters(d.tag("og:site_name", "application-name"))
	host, _, _ := strings.Cut(string(url.Site()), ".")
	isSite := func(s string) bool {
		s = letters(s)
		return s != "" && (s == site || s == host || s == letters(string(url.Site())))
	}
	titles := [...]string{d.tag("og:title", "twitter:title"), d.title, d.headline}
	known := strings.ToLower(strings.Join(titles[:], " "))
	block, title, best, weighed := -1, "", 0.0, 0
	for i := 0; i < len(page.Blocks) && weighed < maxHeadings; i++ {
		level := dom.HeadingLevel(page.Box(i))
		if level == 0 || level > 2 || page.Blocks[i].Words > 40 || level > 1 && best > 1 {
			continue
		}
		weighed++
		text := clean(page.Text(i))
		score := overlap(text, known) * min(1, 0.5+float64(len(text))/40)
		if level == 1 {
			score += 0.5
		} else if score < 0.8 || 3*len(text) < len(cmp.Or(titles[:]...)) {
			continue
		}
		if page.Within(i).Has(blocks.InNav|blocks.InDialog|blocks.InFooter|blocks.InAside) || isSite(text) {
			score -= 0.7
		}
		if score > best {
			block, title, best = i, text, score
		}
	}
	if declared := cmp.Or(titles[:]...); declared != "" && (block < 0 || overlap(title, known) == 0) {
		title = withoutSite(declared, isSite)
	}
	return title, block
}

// overlap returns the share of the words of text that are in known, which is lowercase.
func overlap(text, known string) float64 {
	var found, all float64
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !isLetter(r) }) {
		if all += float64(len(word)); strings.Contains(known, word) {
			found += float64(len(word))
		}
	}
	return found / max(all, 1)
}

// withoutSite drops the site's name from either end of a title. After a bar, a short last part is taken for one.
func withoutSite(title string, isSite func(string) bool) string {
	for _, separator := range [...]string{" | ", " - ", " – ", " — ", " · ", " :: ", " » ", ": "} {
		if at := strings.LastIndex(title, separator); at > 0 {
			if last := title[at+len(separator):]; isSite(last) || separator == " | " && len(last) < at {
				return title[:at]
			}
			if first, rest, _ := strings.Cut(title, separator); isSite(first) {
				return rest
			}
		}
	}
	return title
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if isLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
