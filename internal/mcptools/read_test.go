package mcptools

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// readAll follows next_offset from the start, and holds each reply to its size.
func readAll(t *testing.T, request readPage, markdown string, anchors ...fetch.Anchor) (parts []readResult) {
	t.Helper()
	for {
		part, err := request.read(operator.Page{Row: fetchmill.Page{Markdown: markdown, Title: &markdown}, Anchors: anchors})
		if size := len(encode(part)); err != nil || size > maxReply || part.NextOffset != 0 && part.NextOffset <= int(request.offset) {
			t.Fatalf("at %d: %d bytes, next at %d: %v", request.offset, size, part.NextOffset, err)
		}
		if parts = append(parts, part); part.NextOffset == 0 {
			return parts
		}
		request.offset = int64(part.NextOffset)
	}
}

func TestPartsFitAndJoin(t *testing.T) {
	for _, unit := range []string{"A paragraph.\n\n", "水", "😀", "\x01", "\"\\", "# Heading\n", "\u2028", "\r\n"} {
		markdown := strings.Repeat(unit, 50_000/len(unit))
		var joined strings.Builder
		for _, part := range readAll(t, readPage{}, markdown) {
			joined.WriteString(part.Markdown)
		}
		if joined.String() != markdown {
			t.Errorf("the parts of many %q do not join", unit)
		}
	}
}

func TestLongOutline(t *testing.T) {
	var deep, flat strings.Builder
	for i := range 1000 {
		if fmt.Fprintf(&flat, "## Entry %d\n", i); i%100 == 0 {
			fmt.Fprintf(&deep, "# Chapter %d\n", i/100)
		}
		fmt.Fprintf(&deep, "## Entry %d\n", i)
	}
	count := func(request readPage, markdown string) (headings int) {
		for _, part := range readAll(t, request, markdown) {
			headings += len(part.Outline)
		}
		return headings
	}
	got := []int{count(readPage{outline: true}, flat.String()), count(readPage{outline: true}, deep.String()), count(readPage{outline: true, section: "Chapter 3"}, deep.String())}
	if want := []int{1000, 10, 101}; !slices.Equal(got, want) {
		t.Errorf("a flat outline, a deep one and one chapter have %v headings, want %v", got, want)
	}
}

const manual = "# Mill\n\nThe mill grinds.\n\n## Wheel\n\nThe wheel turns.\n\n### Care\n\nGrease the **main** bearing.\n\n" +
	"## Stones\n\n```\n# Care\n```\n\n### Care\n\nDress the stones. 石臼を目立てする。\n\n## The `--max-age` flag\n\nIt is for the mill's cache.\n"

func TestSection(t *testing.T) {
	for name, want := range map[string]string{
		"wheel":                   "## Wheel\n\nThe wheel turns.\n\n### Care\n\nGrease the **main** bearing.",
		"## Care":                 "### Care\n\nGrease the **main** bearing.",
		"Mill > Stones > Care":    "### Care\n\nDress the stones. 石臼を目立てする。",
		"max-age":                 "## The `--max-age` flag\n\nIt is for the mill's cache.",
		"The `--max-age`    flag": "## The `--max-age` flag\n\nIt is for the mill's cache.",
	} {
		part := readAll(t, readPage{section: name}, manual)[0]
		if strings.TrimSpace(part.Markdown) != want || (part.Note != "") != (name == "## Care") {
			t.Errorf("%q gave %q, and the note %q", name, part.Markdown, part.Note)
		}
	}
}

func TestFind(t *testing.T) {
	for query, want := range map[string]string{
		"main bearing": "Mill > Wheel > Care", "Dress the stones?": "Mill > Stones > Care", "目立て": "Mill > Stones > Care",
		"--max-age": "Mill > The --max-age flag", "turbine": "",
	} {
		passages := readAll(t, readPage{find: query}, manual)[0].Passages
		if found := len(passages) > 0; found != (want != "") || found && passages[0].Section != want {
			t.Errorf("%q found %+v, want first %q", query, passages, want)
		}
	}
	var found int
	for _, part := range readAll(t, readPage{find: "sack"}, strings.Repeat("## Day\n\nOne sack.\n\n", 20)) {
		found += len(part.Passages)
	}
	if found != 20 {
		t.Errorf("paging found %d of 20 passages", found)
	}
}

const reference = "# Mill\n\nSee the stones.\n\n## Größe & Maß\n\n**mill.grind_all(sacks)**\n\n- Grinds every sack.\n\n**mill.grind(*sack*, fine=True)**\n\n- Grinds one.\n\n" +
	"***class* mill.Wheel(size)**\n\n- A wheel.\n\n  **stop()**\n\n  - Stops it.\n\n**`-b`**\n\n- Brakes.\n\n**`-B`, `--bell=TONE`**\n\n- Rings.\n\n" +
	"**Mill race**\n\n- A channel.\n\n## Notes\n\nFirst.\n\n## Notes\n\nSecond.\n"

func anchorAt(text, fragment string) fetch.Anchor {
	return fetch.Anchor{Offset: strings.Index(reference, text), Fragment: fragment}
}

func TestSectionTakesATerm(t *testing.T) {
	for name, want := range map[string]string{
		"mill.grind": "- Grinds one.", "grind()": "- Grinds one.", "`grind_all`": "- Grinds every sack.", "wheel": "  - Stops it.",
		"Wheel > stop": "  - Stops it.", "mill.Wheel.stop": "  - Stops it.", "-b": "- Brakes.", "-B": "- Rings.", "--bell": "- Rings.",
		"mill race": "- A channel.", "race": "- A channel.",
	} {
		part := readAll(t, readPage{section: name}, reference, anchorAt("  **stop", "mill.Wheel.stop"))[0]
		if !strings.HasPrefix(strings.TrimSpace(part.Markdown), "**") || !strings.HasSuffix(part.Markdown, want) || part.Note != "" {
			t.Errorf("%q gave %q, and the note %q", name, part.Markdown, part.Note)
		}
	}
}

func TestReadingOpensAtTheFragment(t *testing.T) {
	anchors := []fetch.Anchor{anchorAt("# Mill", "page=1"), anchorAt("**`-b", "option b"), anchorAt("First.", "page=3")}
	for fragment, want := range map[string]string{
		"option%20b": "**`-b", "page=3": "First.", "zoom=50&page=2": "First.", "gr%C3%B6%C3%9Fe--ma%C3%9F": "## Größe", "notes-1": "## Notes\n\nSecond",
		"mill.grind": "**mill.grind(", "notes:~:text=x": "## Notes\n\nFirst", "": "# Mill", "/notes": "# Mill", "nothing": "# Mill", "page=4": "# Mill",
	} {
		part := readAll(t, readPage{url: "https://example.org/#" + fragment}, reference, anchors...)[0]
		isUnknown := fragment == "nothing" || fragment == "page=4"
		if _, rest, _ := strings.Cut(reference, want); part.Markdown != want+rest || strings.Contains(part.Note, "No heading") != isUnknown {
			t.Errorf("#%s opened at %.30q, with the note %q", fragment, part.Markdown, part.Note)
		}
	}
}

func TestOutlineAndPassagesKnowTheirPage(t *testing.T) {
	anchors := []fetch.Anchor{anchorAt("# Mill", "page=1"), anchorAt("## Notes", "page=2"), anchorAt("## Notes\n\nSecond", "page=5")}
	var pages []int
	for _, h := range readAll(t, readPage{outline: true}, reference, anchors...)[0].Outline {
		pages = append(pages, h.Page)
	}
	for _, p := range readAll(t, readPage{section: "Mill", find: "second"}, reference, anchors...)[0].Passages {
		pages = append(pages, p.Page)
	}
	if want := []int{1, 1, 2, 5, 5}; !slices.Equal(pages, want) {
		t.Errorf("the headings and the passage are on the pages %v, want %v", pages, want)
	}
}
