package dashboard

import (
	"strings"
	"testing"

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
