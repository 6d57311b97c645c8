package mcptools

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/outline"
	"github.com/fetchmill/fetchmill/jobs"
)

// part is markdown[start:end], with the anchors and pages of the whole page.
type part struct {
	markdown   string
	anchors    []fetch.Anchor
	pages      outline.Pages
	start, end int
}

func (p part) text() string { return p.markdown[p.start:p.end] }

// sections returns those that have a heading and start within p.
func (p part) sections() []outline.Section {
	return slices.DeleteFunc(outline.Sections(p.markdown), func(s outline.Section) bool {
		return s.Level == 0 || s.Start < p.start || s.Start >= p.end
	})
}

// section returns the first heading or defined term that matches a name most closely, and a note if others match as well.
func (p part) section(name string) (found part, note string, failure *jobs.Failure) {
	headings, terms := p.sections(), outline.Definitions(p.markdown)
	anchored, hasAnchor := p.anchor(strings.TrimPrefix(name, "#"))
	named := func(same func(title, wanted string) bool) func(outline.Section) bool {
		return func(s outline.Section) bool { return isNamed(s.Path, name, same) }
	}
	for _, attempt := range []struct {
		among   []outline.Section
		matches func(outline.Section) bool
	}{
		{headings, named(strings.EqualFold)},
		{terms, named(defines)},
		{slices.Concat(headings, terms), func(s outline.Section) bool { return hasAnchor && s.Start <= anchored && anchored < s.BodyStart }},
		{terms, named(func(term, wanted string) bool { return defines(strings.ToLower(term), strings.ToLower(wanted)) })},
		{headings, named(containsFold)},
		{terms, named(containsFold)},
	} {
		matches := slices.DeleteFunc(slices.Clone(attempt.among), func(s outline.Section) bool { return !attempt.matches(s) })
		matches = slices.CompactFunc(matches, func(a, b outline.Section) bool { return a.Start == b.Start })
		if len(matches) == 0 {
			continue
		}
		if len(matches) > 1 {
			note = fmt.Sprintf("%d sections match, and this is the first; the next is %q, at offset %d.",
				len(matches), pathOf(matches[1].Path), matches[1].Start)
		}
		p.start, p.end = matches[0].Start, matches[0].TreeEnd
		return p, note, nil
	}
	return p, "", jobs.Fail(codeNotFound,
		"no heading or defined term matches %.100q; outline lists the page's %d headings, and find searches its text", name, len(headings))
}

// isNamed reports whether name is the last title of path, with or without some of those before it.
func isNamed(path []string, name string, same func(title, wanted string) bool) bool {
	matches := func(title, wanted string) bool {
		wanted = strings.Join(strings.Fields(wanted), " ")
		return same(title, wanted) || same(title, strings.ReplaceAll(strings.TrimLeft(wanted, "# "), "`", ""))
	}
	last, names := len(path)-1, strings.Split(name, " > ")
	if matches(path[last], name) {
		return true
	}
	if !matches(path[last], names[len(names)-1]) {
		return false
	}
	names = names[:len(names)-1]
	for _, title := range path[:last] {
		if len(names) > 0 && (matches(title, names[0]) || strings.EqualFold(title, names[0]) || defines(title, names[0])) {
			names = names[1:]
		}
	}
	return len(names) == 0
}

// defines reports whether a term is the wanted text, or declares that name: "class json.Encoder(indent)" declares
// json.Encoder and Encoder, and "-o, --out=FILE" both of its options.
func defines(term, wanted string) bool {
	if term == wanted {
		return true
	}
	wanted = strings.TrimSuffix(wanted, "()")
	head, _, isCall := strings.Cut(term, "(")
	if !strings.HasPrefix(head, "-") {
		head, _, _ = strings.Cut(head, " = ")
		head, _, _ = strings.Cut(head, ": ")
	}
	words := strings.FieldsFunc(head, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",=[@*", r) })
	for i, word := range words {
		isName := strings.HasPrefix(word, "-") || i == len(words)-1 && !strings.HasPrefix(head, "-") &&
			(isCall || len(words) == 1 || strings.ContainsAny(word, "._"))
		if isName && (word == wanted || strings.HasSuffix(word, "."+wanted)) {
			return true
		}
	}
	return false
}

func containsFold(text, wanted string) bool {
	return wanted != "" && strings.Contains(strings.ToLower(text), strings.ToLower(wanted))
}

// fragmentOf returns the id that an address ends in. A route is part of the URL, and a text directive (:~:) names no element.
func fragmentOf(address string) string {
	_, fragment, _ := strings.Cut(strings.TrimSpace(address), "#")
	if fragment, _, _ = strings.Cut(fragment, ":~:"); strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") {
		return ""
	}
	return fragment
}

// open returns where to start reading for a fragment, and a note unless that is plain.
func (p part) open(fragment string) (start int, note string) {
	switch start, found := p.locate(fragment); {
	case !found:
		return 0, fmt.Sprintf("No heading, term or page has the fragment %.100q, so this starts at the top.", fragment)
	case start > 0:
		return start, fmt.Sprintf("This starts at the URL's fragment, at offset %d. Leave the fragment out to start at the top.", start)
	default:
		return 0, ""
	}
}

// anchor returns the offset of the element with an id, which may be percent-encoded, as a browser allows.
func (p part) anchor(id string) (offset int, found bool) {
	for _, id := range []string{id, decoded(id)} {
		if i := slices.IndexFunc(p.anchors, func(a fetch.Anchor) bool { return a.Fragment == id }); i >= 0 {
			return p.anchors[i].Offset, true
		}
	}
	return 0, false
}

func decoded(fragment string) string {
	if plain, err := url.PathUnescape(fragment); err == nil {
		return plain
	}
	return fragment
}

// locate returns where a fragment opens. A page that came as Markdown has no ids, and nor has one that an old release stored;
// there it is the heading or term from which a site generator would have made that id.
func (p part) locate(fragment string) (offset int, found bool) {
	if offset, found = p.anchor(fragment); found {
		return offset, true
	}
	if offset, found = p.pages.Start(fragment); found {
		return offset, true
	}
	fragment = decoded(fragment)
	wanted, repeats := slug(fragment), map[string]int{}
	for _, s := range p.sections() {
		title := slug(s.Title)
		if wanted != "" && (title == wanted || repeats[title] > 0 && fmt.Sprint(title, repeats[title]) == wanted) {
			return s.Start, true
		}
		repeats[title]++
	}
	for _, s := range outline.Definitions(p.markdown) {
		if defines(s.Title, fragment) {
			return s.Start, true
		}
	}
	return 0, false
}

// slug keeps only letters and digits, since generators differ in what they make of the rest.
func slug(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
