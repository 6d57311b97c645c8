package meta

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// maxHeadings is how many headings are weighed as the title.
const maxHeadings = 24

// separators stand between the parts of a declared title, such as the page's name and the site's.
var separators = [...]string{" | ", " - ", " – ", " — ", " -- ", " · ", " :: ", " » ", ": "}

// heading is a candidate for the title.
type heading struct {
	block, level int
	text         string
	// part is the part of a declared title that the heading states, or "".
	part string
}

func (d *declared) titles() []string {
	return []string{d.tag("og:title", "twitter:title"), d.title, d.headline}
}

func (d *declared) titleWords() string { return strings.ToLower(strings.Join(d.titles(), " ")) }

// findTitle returns the title and the block that states it. The heading that a reader sees wins
// over the declared titles, which add the site's name, as long as they are about the same thing.
func (d *declared) findTitle(page *blocks.Page) (string, int) {
	titles, known := d.titles(), d.titleWords()
	candidates := headings(page, titleParts(titles))
	banner := d.findBanner(page, candidates)
	hasNumberedParts := len(slices.DeleteFunc(slices.Clone(candidates), func(h heading) bool { return h.level > 1 || !isNumbered(h) })) > 1
	block, title, best := -1, "", 0.0
	for _, h := range candidates {
		score := overlap(h.text, known) * min(1, 0.5+float64(len(h.text))/40)
		switch {
		case h.level == 1 && h.part == "" && d.title != "" && isNumbered(h) && hasNumberedParts:
			continue // it heads a section too
		case h.level == 1:
			score += 0.5
		case h.part == "" && (score < 0.8 || 2*len(h.text) < len(cmp.Or(titles...))):
			continue // it heads a section
		}
		if d.isSite(h.text) || h.text == banner || isMasthead(page, h.block) {
			score = min(score-0.7, 0.3)
		} else if page.Within(h.block).Has(margins) {
			score -= 0.7
		}
		if score > best && (h.level == 1 || best <= 1) {
			block, title, best = h.block, h.text, score
		}
	}
	isBanner := block >= 0 && (title == banner || isMasthead(page, block))
	if declared := cmp.Or(titles...); declared != "" && (block < 0 || overlap(title, known) == 0 || isBanner) {
		if line := d.findTitleLine(page); line >= 0 && (block < 0 || line > block) {
			return clean(page.Text(line)), line
		}
		if d.namesSection(declared) {
			declared = d.title
		}
		title = withoutSite(declared, func(s string) bool { return d.isSite(s) || s == title || letters(s) == letters(banner) })
	}
	return title, block
}

// findTitleLine returns the line that states most of a declared title, on a page that gives its title no heading; or -1.
func (d *declared) findTitleLine(page *blocks.Page) int {
	const leastWords, mostWords, start = 3, 40, 12
	titles := strings.Join(d.titles(), " ")
	stated := letters(titles)
	line, best := -1, len(letters(cmp.Or(d.titles()...)))/3
	for i := range page.Blocks {
		b := &page.Blocks[i]
		if b.Words < leastWords || b.Words > mostWords || page.Within(i).Has(margins|blocks.InCode) {
			continue
		}
		opening := strings.TrimSpace(page.Leaves[b.Leaves.End-1].Node.Data)
		if !strings.Contains(titles, opening[:min(len(opening), start)]) {
			continue
		}
		text := letters(page.Text(i))
		size := len(text)
		if b.LinkWords > 0 { // it may be in a list of the latest stories too
			size = size * 2 / 3
		}
		if size > best && strings.Contains(stated, text) && !d.isSite(text) {
			line, best = i, size
		}
	}
	return line
}

// namesSection reports whether a declared title is only the short middle of <title>, as in "Issues - handbook - Example".
// It then names what holds the page, and all its neighbours declare the same.
func (d *declared) namesSection(declared string) bool {
	return blocks.CountWords(declared) <= 3 && slices.ContainsFunc(separators[:], func(separator string) bool {
		return strings.Contains(d.title, separator+declared+separator)
	})
}

// margins are the landmarks in which a title is not expected.
const margins = blocks.InNav | blocks.InDialog | blocks.InFooter | blocks.InAside

// titleParts returns the letters of each title, and of what stands before and after each of its separators.
func titleParts(titles []string) (parts []string) {
	for _, title := range titles {
		parts = append(parts, unnumbered(title))
		for _, separator := range separators {
			if at := strings.LastIndex(title, separator); at > 0 {
				parts = append(parts, unnumbered(title[:at]), unnumbered(title[at:]))
			}
		}
	}
	return parts
}

// unnumbered returns the letters of a title without its section number.
func unnumbered(title string) string { return strings.TrimLeft(letters(title), "0123456789") }

// isNumbered reports whether a heading starts as "1." or "2.3" do.
func isNumbered(h heading) bool {
	rest := strings.TrimLeft(h.text, "0123456789")
	return rest != h.text && strings.HasPrefix(rest, ".")
}

// headings returns the page's first headings of the top three levels.
func headings(page *blocks.Page, titleParts []string) (found []heading) {
	inMargins := 0
	for i := 0; i < len(page.Blocks) && len(found) < maxHeadings+min(inMargins, maxHeadings); i++ {
		if level := dom.HeadingLevel(page.Box(i)); level > 0 && level <= 3 && page.Blocks[i].Words <= 40 {
			h := heading{block: i, level: level, text: clean(page.Text(i))}
			if part := unnumbered(h.text); slices.Contains(titleParts, part) {
				h.part = part
			}
			if found = append(found, h); page.Within(i).Has(margins) {
				inMargins++
			}
		}
	}
	return found
}

// findBanner returns the text of the first h1 if that names the whole site, or else "". Such a heading states only a part of <title>,
// and either it links to an index or stands in the site's header, or a heading with the other part follows it before any prose does.
func (d *declared) findBanner(page *blocks.Page, candidates []heading) string {
	at := slices.IndexFunc(candidates, func(h heading) bool { return h.level == 1 })
	if at < 0 {
		return ""
	}
	first, whole := candidates[at], unnumbered(d.title)
	before, isLast := strings.CutSuffix(whole, unnumbered(first.text))
	after, isFirst := strings.CutPrefix(whole, unnumbered(first.text))
	if isFirst == isLast {
		return ""
	}
	rest := before
	if isFirst {
		rest = after
	}
	rest = strings.TrimLeft(rest, "0123456789") // a version, or a section's number
	within := page.Within(first.block)
	if isLast && first.part != "" && !within.Has(blocks.InMain|blocks.InArticle) && within.Has(blocks.InLink) && !linksToFragment(page.Box(first.block)) {
		return first.text
	}
	for _, h := range candidates[at+1:] {
		if rest != "" && strings.HasPrefix(unnumbered(h.text), rest) &&
			(isLast || h.level == 1 || !within.Has(blocks.InMain|blocks.InArticle)) &&
			!page.Within(h.block).Has(margins) && !d.isSite(h.text) && !isMasthead(page, h.block) && !hasProse(page.Blocks[first.block+1:h.block]) {
			return first.text
		}
	}
	return ""
}

// linksToFragment reports whether a heading links to a place in a page, as one does to itself or to its line in the contents.
func linksToFragment(heading *html.Node) bool {
	return dom.Find(heading, func(n *html.Node) bool { return strings.Contains(strings.TrimSuffix(dom.Attr(n, "href"), "#"), "#") }) != nil
}

func hasProse(run []blocks.Block) bool {
	return slices.ContainsFunc(run, func(b blocks.Block) bool { return b.Words-b.LinkWords >= 20 })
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
	for _, separator := range separators {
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
