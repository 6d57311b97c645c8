package mcptools

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill"
)

// readAll follows next_offset from the start, and holds each reply to its size.
func readAll(t *testing.T, request readPage, markdown string) (parts []readResult) {
	t.Helper()
	for {
		part, err := request.read(fetchmill.Page{Markdown: markdown, Title: &markdown, BodyComplete: true})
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
