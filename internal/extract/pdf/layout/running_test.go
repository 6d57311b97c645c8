package layout

import (
	"fmt"
	"strings"
	"testing"
)

func TestANumberThatRisesWithThePage(t *testing.T) {
	const pages = 6
	for _, test := range []struct {
		name string
		font Font
		// role is the line's tag, if any. A tab in the line is a wide gap.
		role, line string
		first      int
		kept       bool
	}{
		{"a large heading", large, "", "Article %d", 1, true},
		{"a bold heading", bold, "", "Article %d", 1, true},
		{"a heading with its number in front", bold, "", "%d   Article", 1, true},
		{"a tagged heading", roman, "H2", "Article %d", 1, true},
		{"a tagged paragraph", roman, "P", "Article %d", 1, true},
		{"a serial number", roman, "", "Invoice no. %d", 4711, true},
		{"a plain running head", roman, "", "Mill review, sheet %d", 3, false},
		{"a journal's page, set apart", roman, "", "Mill review\t%d", 1383, false},
		{"a journal's page, behind a bar", roman, "", "Mill review | %d", 1383, false},
		{"a journal's page, named", roman, "", "Mill review, page %d", 1383, false},
		{"an excerpt's page, with the total", roman, "", "Mill review\t%d / 233", 199, false},
		{"a bold running head", bold, "", "Mill review\t%d", 1, false},
		{"a tagged page number", roman, "P", "Mill review, page %d of 6", 1, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			var sheets []*sheet
			for i := range pages {
				s := newSheet()
				if test.role != "" {
					s.marked(0).Tags = []Tag{{Role: test.role, Children: []Tag{{Mark: 0}}}, {Role: "P", Children: []Tag{{Mark: 1}}}}
				}
				left, right, _ := strings.Cut(fmt.Sprintf(test.line, test.first+i), "\t")
				sheets = append(sheets, s.text(test.font, 50, 40, left).text(test.font, 500, 40, right).marked(1).text(roman, 50, 200, prose...))
			}
			got := render(&Document{}, sheets...).Markdown
			kept := strings.Count(got, "Article") + strings.Count(got, "Invoice") + strings.Count(got, "Mill review")
			if test.kept && kept != pages || !test.kept && kept != 0 {
				t.Errorf("%d lines are kept:\n%s", kept, got)
			}
		})
	}
}
