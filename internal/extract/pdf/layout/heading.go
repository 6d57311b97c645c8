package layout

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	mostHeadingLines, mostHeadingRunes = 4, 200
	deepestHeading                     = 6
	// larger is how many times the body's size makes text stand out by that alone.
	larger = 1.12
)

var (
	sectionNumber = regexp.MustCompile(`^((?:\d{1,2}|[A-Z]\.\d{1,2})(?:\.\d{1,2})*)\.?\s+\S`)
	chapterLabel  = regexp.MustCompile(`(?i)^((chapter|part|appendix|section|kapitel|teil|anhang|chapitre|partie|annexe|cap[ií]tulo|capitolo|глава) ?(\d+|[IVX]+|[A-Z])|第 ?\d+ ?[章部]|\d{1,2}|` +
		`(chapter )?(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen|twenty))\.?$`)
	captionStart = regexp.MustCompile(`(?i)^(fig(ure|ura|\.)?|tab(le|elle|leau|la|ella|\.)|abb(ildung|\.)|listing|exhibit|chart` +
		`|рис\.|таблица|図|表|图|그림|표)( ?[A-Z]?[\dIVX]+\b|:)`)
)

func isCaption(text string) bool { return captionStart.MatchString(text) }

// look is how a heading is set. Headings that look alike have one level.
type look struct {
	size                    float64
	bold, capitals, upright bool
	// parts is how many the section number has: 2 in "3.1".
	parts int
}

// candidate is a short paragraph that stands out from the body.
type candidate struct {
	*block
	look
	// bookmark is the level of the bookmark with this text, or 0.
	bookmark int
	// leadsText says that text follows, directly or after further headings.
	leadsText bool
	// at is the index of the block.
	at int
	// inMargin says that it stands where a running head would, which cannot be known as one if it does not recur.
	inMargin bool
}

// markHeadings finds the headings among the paragraphs, unless the structure tree has named them.
func markHeadings(blocks []*block, body Font, bookmarks []Bookmark) {
	treeHasHeadings := slices.ContainsFunc(blocks, func(b *block) bool { return b.kind == heading })
	levels := bookmarkLevels(bookmarks)
	var candidates []candidate
	leadsText, prose := false, proseFonts(blocks)
	for i, b := range slices.Backward(blocks) {
		c, ok := candidateOf(b, body, levels)
		ok = ok && (c.bookmark > 0 || c.parts > 0 || c.capitals || !prose[fontOn(b)])
		switch {
		case ok && (!b.isTagged || !treeHasHeadings) && !headsContents(c, blocks[i+1:]) && !c.isKicker(blocks[i+1:], candidates):
			c.leadsText, c.at = leadsText, i
			candidates = append(candidates, c)
		case b.kind == paragraph:
			leadsText = b.size() > 0.7*body.Size && (boxAround(b.lines).Width() > 15*b.size() || b.lines[0].endsSentence() || b.startsWithMarker())
		default:
			leadsText = true
		}
	}
	slices.Reverse(candidates)
	candidates = plausible(withoutLists(candidates), body)
	ranks := rankLooks(candidates)
	for _, c := range candidates {
		c.kind, c.level = heading, min(ranks[c.look], deepestHeading)
	}
}

// pageFont is a font on one page.
type pageFont struct {
	Font
	page int
}

func fontOn(b *block) pageFont { return pageFont{last(b.lines[0].words).Font, b.page} }

// proseFonts returns the fonts of paragraphs. On a page of notes or tables, those are larger than most of the text.
func proseFonts(blocks []*block) map[pageFont]bool {
	fonts := map[pageFont]bool{}
	for _, b := range blocks {
		if b.kind == paragraph && len(b.lines) > 2 && last(b.lines).endsSentence() && !b.lines[0].isBold() && !fontOn(b).Bold {
			fonts[fontOn(b)] = true
		}
	}
	return fonts
}

// headsContents recognises a chapter's entry in a table of contents: it ends in a page number that stands apart.
func headsContents(c candidate, rest []*block) bool {
	segments := last(c.lines).segments()
	standsApart := len(segments) > 1 && last(segments).Left-segments[len(segments)-2].Right > 2*c.look.size
	leadsEntries := len(rest) > 0 && len(rest[0].lines) > 0 && rest[0].lines[0].hasLeader()
	return standsApart && pageNumber.MatchString(last(segments).text()) || leadsEntries && c.parts > 0
}

// isKicker recognises the smaller line that leads into a title. The candidates are those after it, the nearest last.
func (c candidate) isKicker(rest []*block, after []candidate) bool {
	if len(after) == 0 || last(after).block != rest[0] || c.bookmark > 0 || c.parts > 0 || chapterLabel.MatchString(c.plain()) {
		return false
	}
	title, end := last(after), last(c.lines)
	return title.page == c.page && title.look.size > 1.25*c.look.size && near(title.lines[0].Top, end.Bottom, 2*title.look.size)
}

// hasColumns reports whether wide gaps part a line, other than after its number.
func hasColumns(l line) bool {
	segments := l.segments()
	for i := 1; i < len(segments); i++ {
		gap, isNumber := (segments[i].Left-segments[i-1].Right)/l.size, i == 1 && len(lettersOf(last(segments[0].words).text)) <= 2
		if gap > 8 || gap > 2 && !isNumber {
			return true
		}
	}
	return false
}

// bookmarkKey compares titles without their numbers, which a bookmark may lack.
func bookmarkKey(title string) string {
	if at := sectionNumber.FindStringSubmatchIndex(title); at != nil {
		title = title[at[3]:]
	}
	return lettersOf(title)
}

// bookmarkLevels maps a bookmark's title and page to its level.
func bookmarkLevels(bookmarks []Bookmark) map[Bookmark]int {
	levels := map[Bookmark]int{}
	for _, b := range bookmarks {
		levels[Bookmark{Title: bookmarkKey(b.Title), Page: b.Page}] = b.Level
	}
	return levels
}

func candidateOf(b *block, body Font, levels map[Bookmark]int) (candidate, bool) {
	if b.kind != paragraph && b.kind != listing || b.isAside || b.isEntry || b.depth > 0 || len(b.lines) > mostHeadingLines {
		return candidate{}, false
	}
	text := b.plain()
	letters := utf8.RuneCountInString(lettersOf(text))
	m, _ := markerOf(b.lines[0])
	if m == bullet || m == dash || letters < 2 || letters > mostHeadingRunes || isCaption(text) || last(b.lines).hasLeader() {
		return candidate{}, false
	}
	c := candidate{block: b, look: look{
		size: b.size(), bold: all(b.lines, line.isBold),
		capitals: letters > 3 && !strings.ContainsFunc(text, unicode.IsLower) && strings.ContainsFunc(text, unicode.IsUpper),
		upright:  !all(b.lines, func(l line) bool { return l.share(func(w word) bool { return w.Italic || !hasLetter(w.text) }) > 0.9 }),
	}}
	if number := sectionNumber.FindStringSubmatch(text); number != nil {
		c.parts = 1 + strings.Count(number[1], ".")
	}
	key := bookmarkKey(text)
	c.bookmark = cmp.Or(levels[Bookmark{Title: key, Page: b.page}], levels[Bookmark{Title: key}])

	const margin = 0.075
	l := b.lines[0]
	c.inMargin = len(b.lines) == 1 && c.look.size < 1.3*body.Size && (l.base < margin*l.page.Bottom || l.base > (1-margin)*l.page.Bottom)

	isLarge := c.look.size >= larger*body.Size
	otherFont := all(b.lines, func(l line) bool { return l.share(func(w word) bool { return w.Name == body.Name || w.Mono }) == 0 })
	isSentence := strings.ContainsRune(".,;。", lastRune(text))
	switch {
	case b.kind == listing:
		return c, len(b.lines) == 1 && (isLarge && c.bold || c.bookmark > 0 && (c.bold || isLarge))
	case c.bookmark > 0 && (isLarge || c.bold || otherFont || c.capitals || c.parts > 0):
		return c, true
	case hasColumns(l):
		return c, false
	case isLarge:
		return c, !isSentence || len(b.lines) == 1 && (c.bold || c.parts > 0)
	case c.look.size < 0.85*body.Size || len(b.lines) > 2 || len(b.breaks) > 0 || isSentence && c.parts < 2,
		c.parts == 1 && c.bold && !b.lines[0].words[0].Bold: // a list item that begins with a term
		return c, false
	default:
		return c, c.bold && !body.Bold || c.parts > 1 && (otherFont || c.capitals) ||
			len(b.lines) == 1 && (c.capitals || otherFont && c.look.size >= body.Size) && isTitleLike(text)
	}
}

// isTitleLike rules out formulas, addresses and the words that lead into a list.
func isTitleLike(text string) bool {
	return !strings.ContainsAny(text, "=_/@:+<>") && !unicode.IsLower(firstRune(text)) && 3*len(lettersOf(text)) > 2*len(text)
}

// withoutLists drops numbered candidates of one look that follow each other directly, as the points of a slide do.
func withoutLists(candidates []candidate) (kept []candidate) {
	const shortestList = 3
	for len(candidates) > 0 {
		first, n := candidates[0], 1
		for n < len(candidates) && candidates[n].look == first.look && candidates[n].at == first.at+n && candidates[n].page == first.page {
			n++
		}
		for _, c := range candidates[:n] {
			isMarked := !hasLetter(c.lines[0].words[0].text) || isPage(last(last(c.lines).words).text)
			if n < shortestList || !isMarked || c.bookmark > 0 || c.parts > 1 {
				kept = append(kept, c)
			}
		}
		candidates = candidates[n:]
	}
	return kept
}

// plausible drops the candidates whose look mostly leads no text, as in a chart or on a cover,
// and those of a modest look that an otherwise complete outline never names.
func plausible(candidates []candidate, body Font) []candidate {
	type record struct{ uses, leading, bookmarked, inMargin int }
	records, bookmarked := map[look]record{}, 0
	for _, c := range candidates {
		r := records[c.look]
		if r.uses++; c.leadsText {
			r.leading++
		}
		if c.bookmark > 0 {
			r.bookmarked, bookmarked = r.bookmarked+1, bookmarked+1
		}
		if c.inMargin {
			r.inMargin++
		}
		records[c.look] = r
	}
	numbered := count(candidates, func(c candidate) bool { return c.parts > 0 })
	title := 0.0
	for _, c := range candidates {
		if c.page == candidates[0].page {
			title = max(title, c.look.size)
		}
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		r, isModest := records[c.look], c.look.size < larger*body.Size && c.parts == 0
		isPlain := !c.bold && !c.capitals && c.look.size < 1.05*body.Size
		switch {
		case c.bookmark == 0 && r.inMargin == r.uses:
			return true
		case c.bookmark > 0 || c.look.size == title && title >= larger*body.Size:
			return false
		case isModest:
			isUnlisted := r.bookmarked == 0 && (bookmarked >= 5 || numbered >= 5)
			return !c.leadsText || isPlain && r.leading < fewestRepeats || 2*r.leading < r.uses || isUnlisted
		default:
			return 2*r.leading < r.uses && c.parts == 0
		}
	})
}

// rankLooks gives each look a level: that of its bookmarks, or one below the next more prominent look.
func rankLooks(candidates []candidate) map[look]int {
	bookmarks := map[look]*tally[int]{}
	for _, c := range candidates {
		if bookmarks[c.look] == nil {
			bookmarks[c.look] = new(tally[int])
		}
		bookmarks[c.look].add(c.bookmark, min(c.bookmark, 1))
	}
	flag := map[bool]int{true: 1}
	prominence := func(a, b look) int {
		return cmp.Or(cmp.Compare(b.size, a.size), flag[b.bold]-flag[a.bold], flag[b.upright]-flag[a.upright])
	}
	looks := slices.SortedFunc(maps.Keys(bookmarks), func(a, b look) int {
		return cmp.Or(prominence(a, b), flag[b.capitals]-flag[a.capitals], a.parts-b.parts)
	})
	ranks, level, shift := map[look]int{}, 0, -1
	for i, l := range looks {
		before := looks[max(i-1, 0)]
		numberedDeeper := before.parts > 0 && l.parts > before.parts
		if i == 0 || prominence(before, l) != 0 || numberedDeeper || before.capitals != l.capitals && l.parts == 0 {
			level++
		}
		if known := bookmarks[l].top; known > 0 {
			if shift < 0 { // a title stands above the outline
				shift = min(max(level-known, 0), 1)
			}
			level = known + shift
		}
		ranks[l] = level
	}
	return ranks
}
