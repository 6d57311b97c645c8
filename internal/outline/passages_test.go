package outline

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

func TestAPassageHasItsPageThoughItsSectionBeginsMidPage(t *testing.T) {
	const markdown = "# Mills\n\nOld.\n\nTall.\n\n## Wind\n\nSails."
	anchors := []fetch.Anchor{{Fragment: "page=1"}, {Offset: strings.Index(markdown, "Tall"), Fragment: "page=2"}}
	passages := Passages(markdown, anchors, PagesOf("application/pdf", anchors), 0, 400)
	if last := passages[len(passages)-1]; last.Fragment != "page=2" || !strings.HasSuffix(markdown[last.Start:last.End], "Sails.") {
		t.Errorf("got %+v", passages)
	}
}
