package outline

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

func TestWithoutLinksTellsCodeAndMathFromProse(t *testing.T) {
	// CODE must stay, and LINK must become its text.
	written := strings.NewReplacer("CODE", "f[x](y)", "LINK", "[mill](/m)")
	wanted := strings.NewReplacer("CODE", "f[x](y)", "LINK", "mill")
	for name, markdown := range map[string]string{
		"indented code":              "LINK\n\n    CODE\n\n\tCODE\nLINK",
		"below a heading":            "# LINK\n    CODE\n\nLINK\n===\n    CODE",
		"indented continuation":      "LINK\n    LINK\n\n> a\n    LINK",
		"list":                       "- LINK\n\n    LINK\n\n      CODE\n\n  1. a\n\n      LINK\n\n         CODE",
		"item that starts with code": "-     CODE\n\n  LINK",
		"code after a list":          "- a\n\nb\n\n    CODE",
		"a year is no item":          "In\n1986. LINK\n\n    CODE",
		"quote":                      "> LINK\n>\n>     CODE\n>\n> - a\n>\n>     LINK",
		"fence in a quote":           "> ~~~\n> CODE\n>\n> CODE\n> ~~~\n> LINK",
		"fence ends with its quote":  "> ```\n> CODE\n\nLINK",
		"fence in nested items":      "- - > ~~~\n    > CODE\n    > ~~~\n\n    LINK",
		"definition":                 "Term\n:   LINK\n\n    LINK\n\n        CODE",
		"definition of a page":       "**f**\n\n- a\n\n  **g**\n\n  - b\n\n    LINK",
		"footnote":                   "[^1]: LINK\n\n    LINK\n\n        CODE",
		"admonition":                 "!!! note\n\n    LINK\n\n    ~~~\n    CODE\n    ~~~",
		"front matter and HTML":      "---\na: CODE\n---\n> <pre>\n>\n> CODE\n> </pre>\n\nLINK",
		"display math":               "$$ CODE $$\nLINK\n\n- $$\n  CODE\n  $$\n  LINK",
		"math over lines":            "$$ a\n+ CODE\n=\nCODE\n$$\nLINK",
		"inline math":                "$CODE$, LINK and $$CODE$$ or $\\$CODE$",
		"prices":                     "$5 LINK or $6, LINK US$7 LINK $ 8",
		"unclosed math":              "$$ LINK\n\nLINK $a",
		"CRLF":                       "LINK\r\n\r\n    CODE\r\n",
	} {
		if got, _ := WithoutLinks(written.Replace(markdown), nil); got != wanted.Replace(markdown) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestDollarSignsHideNoLink(t *testing.T) {
	for markdown, want := range map[string]string{
		"[5$](/a) or [6$](/b)":                 "5$ or 6$",
		"$5 at [a](https://a.example/), or 6$": "$5 at a, or 6$",
		"[$f[x](y)$](/a)":                      "$f[x](y)$",
	} {
		if got, _ := WithoutLinks(markdown, nil); got != want {
			t.Errorf("%q: got %q, want %q", markdown, got, want)
		}
	}
}

func TestLinksAgreeWithACommonMarkParser(t *testing.T) {
	prefixes := []string{"", "", "  ", "    ", "> ", "- ", "1. "}
	ends := []string{"f[x](y)", "f[x](y)", "# f[x](y)", "~~~", "***", "a\n"}
	r := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		var markdown string
		for range 6 {
			for range r.IntN(4) {
				markdown += prefixes[r.IntN(len(prefixes))]
			}
			markdown += ends[r.IntN(len(ends))] + "\n"
		}
		want := 0
		_ = ast.Walk(parser.Parse(text.NewReader([]byte(markdown))), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
			if entering && n.Kind() == ast.KindLink {
				want++
			}
			return ast.WalkContinue, nil
		})
		if got, _ := WithoutLinks(markdown, nil); strings.Count(got, "fx") != want {
			t.Fatalf("want %d links in\n%s\ngot\n%s", want, markdown, got)
		}
	}
}
