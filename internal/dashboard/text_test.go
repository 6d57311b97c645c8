package dashboard

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// bracketed puts every second part between brackets.
func bracketed(parts []string) (text string) {
	for i, part := range parts {
		if i%2 == 1 && part != "" {
			part = "«" + part + "»"
		}
		text += part
	}
	return text
}

func TestDiffMarksWords(t *testing.T) {
	for _, test := range []struct{ old, current, want string }{
		{"same", "same", ""},
		{"It costs 20 coins.", "It costs 25 coins.", "hunk:⋯|removed:It costs «20» coins.\n|added:It costs «25» coins.\n"},
		{"Ein Café hier", "Ein Cafés hier", "hunk:⋯|removed:Ein «Café» hier\n|added:Ein «Cafés» hier\n"},
		{"保存到数据库", "保存到文件", "hunk:⋯|removed:保存到«数据库»\n|added:保存到«文件»\n"},
		{"@@ a\n-- b", "@@ a\n-- b\n++ c", "hunk:⋯|same:@@ a\n-- b\n|added:++ c\n"},
	} {
		var got []string
		for _, block := range diffBlocks(operator.Diff(fetchmill.Page{Markdown: test.old}, fetchmill.Page{Markdown: test.current})) {
			got = append(got, string(block.Kind)+":"+bracketed(block.Parts))
		}
		if strings.Join(got, "|") != test.want {
			t.Errorf("from %q to %q: got %q, want %q", test.old, test.current, got, test.want)
		}
	}
}

func TestSnippetsKeepTheAsterisksOfCode(t *testing.T) {
	for snippet, want := range map[string]string{
		"a **ferry** and **boats**":  "a «ferry» and «boats»",
		"f(***args**, ****kwargs**)": "f(*«args», **«kwargs»)",
		"**merge**(**a,**b) x ** 2":  "«merge»(**a,**b) x ** 2",
	} {
		if got := bracketed(marks(snippet)); got != want {
			t.Errorf("%q is marked as %q, want %q", snippet, got, want)
		}
	}
}

func TestPartsHoldAllOfATextAndReopenItsBlocks(t *testing.T) {
	for _, test := range []struct{ start, repeated, lead string }{
		{"", "A paragraph.\n\n", ""},
		{"````go\n", "```\n\n", "````\n"},
		{"| Day |\n|---|\n", "| Monday |\n", "| Day |\n|---|\n"},
		{"", "字", ""},
	} {
		text := test.start + strings.Repeat(test.repeated, 3*partBytes/len(test.repeated))
		parts, joined := partsOf(text), ""
		for _, p := range parts {
			if joined += text[p.start:p.end]; p.end-p.start > maxPartBytes || !utf8.ValidString(text[p.start:p.end]) {
				t.Errorf("%q has the part %+v", test.repeated, p)
			}
		}
		if joined != text || len(parts) != 3 || parts[1].lead != test.lead {
			t.Errorf("%q is split into %+v", test.repeated, parts)
		}
	}
}

func TestAMatchIsFoundByItsSnippetAndMarkedOnlyInText(t *testing.T) {
	const text = "The amp is old.\n\nSee [tubes](/amp) for the loud amp.\n"
	found := matchOf("See tubes for the loud **amp** **<a**")
	if at := found.locate(text, 0); text[at:] != "amp.\n" {
		t.Errorf("it is found at %q", text[at:])
	}
	got := found.mark(`<a href="/amp">Amp</a> &amp; ramp ` + matchSign + `amp`)
	if got != `<a href="/amp"><mark>Amp</mark></a> &amp; ramp <span id="match"></span><mark>amp</mark>` {
		t.Errorf("it is marked as %s", got)
	}
}

func TestLeftOutLinesAreFoundInTheirPlace(t *testing.T) {
	const whole = "- [Oats](/oats)\n- Share\n\n# Oats\n\n3. Roll them.\n\nShare\n\nEat them.\n\nShare\n"
	got := leftOutOf(whole, "A title\n\n# Oats\n\n1. Roll them.\n\nShare\n\nEat them.\n")
	if want := []int{0, strings.Index(whole, "- Share"), strings.LastIndex(whole, "Share")}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
