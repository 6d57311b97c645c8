package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func TestSectionsFindHeadings(t *testing.T) {
	for _, test := range []struct{ name, markdown, want string }{
		{"nothing", " \n", ""},
		{"no heading", "words\n", "0:"},
		{"nesting", "intro\n# A\n### B\n## C\n# D\n", "0: 1:A 3:A/B 2:A/C 1:D"},
		{"closing marks", "# A ##\n## C#\n#tag\n####### seven", "1:A 2:A/C#"},
		{"underlined", "A\n===\n\nB\nb\n---\n\n---\n", "1:A 2:A/B b"},
		{"CRLF and BOM", "\ufeff# A\r\n\r\nB\r\n--\r\n", "1:A 2:A/B"},
		{"markup", "# [`a*b`](/x) *is* \\[1\\] &amp; <b>more</b>", "1:a*b is [1] & more"},
		{"fence", "```sh\n# no\n```\n# A", "0: 1:A"},
		{"longer fence", "````\n```\n# no\n```\n````\n# A", "0: 1:A"},
		{"tildes", "~~~\n```\n# no\n~~~\n# A", "0: 1:A"},
		{"unclosed fence", "# A\n```\n# no", "1:A"},
		{"code span", "```a``` b\n# A", "0: 1:A"},
		{"fence in a list", "- ```\n  # no\n  ```\n# A", "0: 1:A"},
		{"fence ends with its item", "1. a\n\n   ```\n# A", "0: 1:A"},
		{"indented code", "    ```\n    # no\n# A", "0: 1:A"},
		{"quotation and list", "> # no\n\n- a\n\n  # no\n- b\n---\n", "0:"},
		{"front matter", "---\ntitle: x\n# no\n---\n# A", "0: 1:A"},
		{"rules are no front matter", "---\n# A\n---\n", "0: 1:A"},
		{"comment and pre", "<!--\n\n# no\n-->\n<pre>\n# no\n</pre>\n# A", "0: 1:A"},
		{"math", "$$\na\n=\nb\n$$\n# A", "0: 1:A"},
		{"table", "a | b\n--|--\n1 | 2\n---\n", "0:"},
	} {
		var got []string
		for _, s := range Sections(test.markdown) {
			got = append(got, fmt.Sprintf("%d:%s", s.Level, strings.Join(s.Path, "/")))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestSectionOffsets(t *testing.T) {
	const markdown = "é\n# A\na\n## B\nb\n# C\nc"
	var got [][2]string
	for _, s := range Sections(markdown) {
		got = append(got, [2]string{markdown[s.Start:s.End], markdown[s.Start:s.TreeEnd]})
	}
	want := [][2]string{{"é\n", "é\n"}, {"# A\na\n", "# A\na\n## B\nb\n"}, {"## B\nb\n", "## B\nb\n"}, {"# C\nc", "# C\nc"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func randomMarkdown(r *rand.Rand) string {
	parts := []string{
		"# one", "## two", "### three", "under\n=====", "lined\n---", "---", "Some words. And more words.", "日本語の文です。",
		"```\n# code\n\nmore\n```", "~~~~\n~~~\n# code\n~~~~", "    # indented", "> # quoted", "- item\n- item", "<!--\n# hidden\n-->",
		"**term**", "**term**\n\n- Its meaning.\n\n  **inner**\n\n  - | a |\n    |---|\n    | 1 |\n    | 2 |", "[a `b`](/c) ![d](e)", "For example:",
		"1. item\n\n   ```\n   # code\n   ```", "- item\n\n  # inner", "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |",
	}
	var b strings.Builder
	for range r.IntN(12) {
		b.WriteString(parts[r.IntN(len(parts))] + "\n\n")
	}
	return b.String()
}

func TestHeadingsAgreeWithACommonMarkParser(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		markdown := randomMarkdown(r)
		var got, want []int
		for _, s := range Sections(markdown) {
			if s.Level > 0 {
				got = append(got, s.Level)
			}
		}
		for n := parser.Parse(text.NewReader([]byte(markdown))).FirstChild(); n != nil; n = n.NextSibling() {
			if h, ok := n.(*ast.Heading); ok {
				want = append(want, h.Level)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("levels %v, want %v, in\n%s", got, want, markdown)
		}
		checkSplit(t, markdown, 1+r.IntN(80))
	}
}

// checkSplit holds that sections tile the text, and that chunks fit and have all its letters, in order.
func checkSplit(t *testing.T, markdown string, size int) {
	t.Helper()
	at := 0
	for _, s := range Sections(markdown) {
		if s.Start != at || s.End <= s.Start || s.TreeEnd < s.End {
			t.Fatalf("section %+v follows offset %d in %q", s, at, markdown)
		}
		at = s.End
	}
	missing := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, markdown))
	WithoutLinks(markdown, nil)
	for _, chunk := range Chunks(markdown, nil, nil, Sizes{Max: size, Min: size % 2 * 100, Overlap: size / 2 * (size % 3) / 2}) {
		if strings.TrimSpace(chunk.Text) == "" || length(chunk.Text) > size || !utf8.ValidString(chunk.Text) {
			t.Fatalf("chunk %q of size %d in %q", chunk.Text, size, markdown)
		}
		for _, r := range chunk.Text {
			if len(missing) > 0 && missing[0] == r {
				missing = missing[1:]
			}
		}
	}
	if len(missing) > 0 {
		t.Fatalf("chunks of size %d lack %q of %q", size, string(missing), markdown)
	}
}

func FuzzSplit(f *testing.F) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 10 {
		f.Add(randomMarkdown(r), uint8(40))
	}
	f.Fuzz(func(t *testing.T, markdown string, size uint8) {
		checkSplit(t, strings.ToValidUTF8(markdown, ""), int(size)+1)
	})
}
