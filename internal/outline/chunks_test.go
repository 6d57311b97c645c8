package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// shown writes each chunk as its path, a colon and its text.
func shown(chunks []Chunk) (all []string) {
	for _, chunk := range chunks {
		all = append(all, strings.Join(chunk.Path, "/")+":"+chunk.Text)
	}
	return all
}

func TestChunks(t *testing.T) {
	const one, two = "The mill turns all day.", "The weir holds the pond."
	for _, test := range []struct {
		name, markdown string
		size           int
		want           []string
	}{
		{"at headings", one + "\n\n# A\n\n## B\n\n" + one + "\n\n## C\n\n" + two + "\n", 80, []string{":" + one, "A/B:# A\n\n## B\n\n" + one, "A/C:## C\n\n" + two}},
		{"code that fits stays whole", "Some words.\n\n```\na\n\n# b\n```\n", 20, []string{":Some words.", ":```\na\n\n# b\n```"}},
		{"long code is fenced again", "```go\nfirst line\nsecond line\nthird\n```", 28, []string{":```go\nfirst line\n```", ":```go\nsecond line\nthird\n```"}},
		{"a long table repeats its header", "|a|\n|-|\n|first|\n|second|\n|third|", 24, []string{":|a|\n|-|\n|first|\n|second|", ":|a|\n|-|\n|third|"}},
		{"also in a list", "- |a|\n  |-|\n  |first|\n  |second|\n  |the third|", 36, []string{":- |a|\n  |-|\n  |first|\n  |second|", ":  |a|\n  |-|\n  |the third|"}},
		{"prose is cut at sentences", "# A\n\nOne two. Three four five. Six.", 22, []string{"A:# A\n\nOne two.", "A:Three four five. Six."}},
		{"size is in characters", "これは文です。これも文です。", 8, []string{":これは文です。", ":これも文です。"}},

		{"a term stays with its definition", one + "\n\n**f(x)**\n\n- " + two, 45, []string{":" + one, "f(x):**f(x)**\n\n- " + two}},
		{"terms that share one", one + "\n\n**`-a`**\n\n**[b](/b)**\n\n- " + two, 55, []string{":" + one, "-a, b:**`-a`**\n\n**[b](/b)**\n\n- " + two}},
		{"short definitions share a chunk", "# A\n\n**a**\n\n- One.\n\n**b**\n\n- Two.", 60, []string{"A:# A\n\n**a**\n\n- One.\n\n**b**\n\n- Two."}},
		{"each piece of a long definition has its term", "# A\n\n**f**\n\n- " + one + "\n\n  " + two + "\n\n**g**\n\n- Grinds it.", 50, []string{
			"A/f:# A\n\n**f**\n\n- " + one, "A/f:  " + two, "A/g:**g**\n\n- Grinds it.",
		}},
		{"nested definitions", "**C**\n\n- " + one + "\n\n  **m()**\n\n  - " + two + "\n\n    " + one, 50, []string{
			"C:**C**\n\n- " + one, "C/m():  **m()**\n\n  - " + two, "C/m():    " + one,
		}},
		{"a paragraph is cut to stay with its term", "**wheel**\n\n- " + one + " " + two, 52, []string{"wheel:**wheel**\n\n- " + one, "wheel:" + two}},
		{"two bold words are no term", "**a** or **b**\n\n- " + one, 60, []string{":**a** or **b**\n\n- " + one}},
		{"a caption stays with its table", one + "\n\nTable 1\n\n|a|\n|-|\n|first|", 35, []string{":" + one, ":Table 1\n\n|a|\n|-|\n|first|"}},
		{"a sentence stays with what it announces", one + "\n\nIt needs these:\n\n- water\n- grain", 45, []string{":" + one, ":It needs these:\n\n- water\n- grain"}},

		{"a short section joins the one before", "# A\n\n" + one + "\n\n# B\n\nNo.\n\n# C\n\n" + two, 60, []string{"A:# A\n\n" + one + "\n\n# B\n\nNo.", "C:# C\n\n" + two}},
		{"or its subsection", "# A\n\n" + one + "\n\n# B\n\nNo.\n\n## C\n\n" + two, 60, []string{"A:# A\n\n" + one, "B/C:# B\n\nNo.\n\n## C\n\n" + two}},
		{"a short end takes some text along", one + " " + two + "\n\nEnd.", 50, []string{":" + one, ":" + two + "\n\nEnd."}},
	} {
		if got := shown(Chunks(test.markdown, nil, nil, Sizes{Max: test.size, Min: 100})); !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}

func TestOverlap(t *testing.T) {
	for _, test := range []struct {
		name, markdown string
		sizes          Sizes
		want           []string
	}{
		{"a sentence, and none across a heading", "The mill turns. It hums.\n\nThe weir holds it.\n\n# B\n\nThe pond is calm.", Sizes{Max: 40, Overlap: 14}, []string{
			":The mill turns. It hums.", ":It hums.\n\nThe weir holds it.", "B:# B\n\nThe pond is calm.",
		}},
		{"lines of code, in their fences", "```\nline one\nline two\nline three\nline four\n```", Sizes{Max: 42, Overlap: 12}, []string{
			":```\nline one\nline two\nline three\n```", ":```\nline three\nline four\n```",
		}},
	} {
		if got := shown(Chunks(test.markdown, nil, nil, test.sizes)); !slices.Equal(got, test.want) {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}

// anchorsIn takes the fragments in braces out of a text, and returns them as its anchors.
func anchorsIn(marked string) (markdown string, anchors []fetch.Anchor) {
	for {
		before, rest, found := strings.Cut(marked, "{")
		if markdown += before; !found {
			return markdown, anchors
		}
		var fragment string
		fragment, marked, _ = strings.Cut(rest, "}")
		anchors = append(anchors, fetch.Anchor{Offset: len(markdown), Fragment: fragment})
	}
}

func TestChunksAreCited(t *testing.T) {
	const text = "The mill turns all day."
	for marked, want := range map[string]string{
		"T\n\n{a}# A\n\nT\n\n{old}{b}## B\n\nT\n\n## No id\n\nT":            " 0,a 0,b 0,a 0",
		"{a}# A\n\nT\n\n{f}**f**\n\n- T\n\n  T":                             "a 0,f 0,f 0",
		"{a}# A\n\nT\n\n{f}**f**\n\n- T\n\nT":                               "a 0,f 0,a 0",
		"{a}# A\n\nT\n\n{f}**f**\n\n- T\n\n**g**\n\n- T":                    "a 0,f 0,a 0",
		"{f}**f**\n\n- T\n\nT":                                              "f 0, 0",
		"{c}**C**\n\n- T\n\n{m}  **m**\n\n  - T\n\n  T\n\n  **n**\n\n  - T": "c 0,m 0,c 0,c 0",
		"{f}**f**\n\n{g}**g**\n\n- T\n\n  T":                                "f 0,g 0",
		"{a}# A\n\nT\n\n{h}- ## In a list\n\n  T\n\nT":                      "a 0,h 0,h 0,a 0",
		"{a}# A\n\nT\n\n{q}> **q**\n>\n> - T\n\nT":                          "a 0,q 0,a 0",
		"# A\n\n{b}## B\n\nT":                                               "b 0",
		"{page=1}T {page=2}Yes.\n\n{h}# H\n\nT\n\n{page=3}T":                "page=1 1,page=2 2,page=3 3",
	} {
		markdown, anchors := anchorsIn(strings.ReplaceAll(marked, "T", text))
		var got []string
		for _, chunk := range Chunks(markdown, anchors, PagesOf("application/pdf", anchors), Sizes{Max: 40}) {
			got = append(got, fmt.Sprint(chunk.Fragment, " ", chunk.Page))
		}
		if strings.Join(got, ",") != want {
			t.Errorf("%q: got %q, want %q", marked, got, want)
		}
	}
}

func TestDefinitions(t *testing.T) {
	const markdown = "# A\n\n**a**\n\n***class* b**\n\n- one\n\n  **c**\n\n  - two\n\nafter\n\n**no list**\n\ntext"
	var got []string
	for _, d := range Definitions(markdown) {
		got = append(got, strings.Join(d.Path, "/")+":"+markdown[d.Start:d.End])
	}
	const both = ":**a**\n\n***class* b**\n\n- one\n\n  **c**\n\n  - two"
	if want := []string{"A/a" + both, "A/class b" + both, "A/a, class b/c:  **c**\n\n  - two"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWithoutLinks(t *testing.T) {
	for marked, wantMarked := range map[string]string{
		`See [the *mill*](https://a.example/Mill_(x) "Title") {p}and ![a weir](w.png).`: "See the *mill* {p}and a weir.",
		"[![logo](l.png)](/)\n\n{h}# [A](/a)":                                           "logo\n\n{h}# A",
		"`[a](b)` \\[c](d) [`e]`](f) x[1] <https://a.example>":                          "`[a](b)` \\[c](d) `e]` x[1] <https://a.example>",
		"```\n[a](b)\n```\n\n| [c](d) |\n|---|":                                         "```\n[a](b)\n```\n\n| c |\n|---|",
		"[a][1], [b] and [c][2][^n]\n\n[1]: /a\n[B]: /b 'B'\n\n[^n]: Note":              "a, b and [c][2][^n]\n\n\n[^n]: Note",
		"[# of mills](/n) `[]`[`T`](/t)":                                                "\\# of mills `[]` `T`",
	} {
		got, anchors := WithoutLinks(anchorsIn(marked))
		if want, wantAnchors := anchorsIn(wantMarked); got != want || !slices.Equal(anchors, wantAnchors) {
			t.Errorf("%q: got %q %v, want %q %v", marked, got, anchors, want, wantAnchors)
		}
	}
}

func TestHTMLHasNoPages(t *testing.T) {
	markdown, anchors := anchorsIn("{page=3}# A\n\nThe mill turns.\n\n# B\n\nThe weir holds.\n\n{c}# C\n\nThe pond is calm.")
	pages := PagesOf("text/html", anchors)
	var got []string
	for _, chunk := range Chunks(markdown, anchors, pages, Sizes{Max: 40}) {
		got = append(got, fmt.Sprint(chunk.Fragment, " ", chunk.Page))
	}
	for _, passage := range Passages(markdown, anchors, pages, 0, 400) {
		got = append(got, passage.Fragment)
	}
	if want := []string{"page=3 0", " 0", "c 0", "page=3", "", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
