package meta

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// maxHeadings is how many headings are weighed as the title.
const maxHeadings = 24

// findTitle returns the title and the block that states it. The heading that a reader sees wins
// over the declared titles, which add the site's name, as long as they are about the same thing.
func (d *declared) findTitle(page *blocks.Page) (string, int) {
	titles := [...]string{d.tag("og:title", "twitter:title"), d.title, d.headline}
	known := strings.ToLower(strings.Join(titles[:], " "))
	block, title, best, weighed := -1, "", 0.0, 0
	for i := 0; i < len(page.Blocks) && weighed < maxHeadings; i++ {
		level := dom.HeadingLevel(page.Box(i))
		if level == 0 || level > 3 || page.Blocks[i].Words > 40 || level > 1 && best > 1 {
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
		if d.isSite(text) || isMasthead(page, i) {
			score = min(score-0.7, 0.3)
		} else if page.Within(i).Has(blocks.InNav | blocks.InDialog | blocks.InFooter | blocks.InAside) {
			score -= 0.7
		}
		if score > best {
			block, title, best = i, text, score
		}
	}
	if declared := cmp.Or(titles[:]...); declared != "" && (block < 0 || overlap(title, known) == 0 || isMasthead(page, block)) {
		title = withoutSite(declared, func(s string) bool { return d.isSite(s) || s == title })
	}
	return title, block
}

// isMasthead reports whether a heading names the site: it is marked so, or it links to the home page.
func isMasthead(page *blocks.Page, i int) bool {
	for _, n := range [...]*html.Node{page.Box(i), page.Elements[page.Blocks[i].Owner].Node} {
		for name := range dom.Words(dom.Attr(n, "class") + " " + dom.Attr(n, "id") + " " + dom.Attr(n, "rel")) {
			switch name {
			case "logo", "site-title", "site-name", "sitename", "site-logo", "blog-title", "blogtitle", "menu-title", "navbar-brand", "home":
				return true
			}
		}
		href := dom.Attr(n, "href")
		if _, rest, absolute := strings.Cut(href, "://"); href == "/" || absolute && !strings.ContainsAny(strings.TrimSuffix(rest, "/"), "/?") {
			return true
		}
	}
	return false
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
