package terms

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

func TestNamesThatAPageDefines(t *testing.T) {
	for _, test := range []struct{ title, markdown, fragment, want string }{
		{"json — JSON encoder", "", "", "JSON=6 json json encoder=6 json=6"},
		{"", "## 19.4. Memory", "", "memory=3"},
		{"", "## ServerName Directive", "", "directive=2 servername directive=3 servername=2"},
		{"", "**`work_mem` (`integer`)**\n\n- Sorts.", "", "work_mem=4"},
		{"", "**`work_mem` (`integer`)**\n\n- Sorts.", "GUC-WORK-MEM", "work_mem=5"},
		{"", "**Path.glob(pattern)**\n\n- Finds.", "pathlib.Path.glob", "glob=2 path.glob=4 pathlib.path.glob=5"},
		{"", "**[Obj](/o) \\*List_New(int n)**\n\n- Makes.", "", "list_new=4 obj list_new=4 obj=2"},
		{"", "**\\_\\_len\\_\\_(self)**\n\n- Counts.", "", "_len=4"},
		{"", "| `abs` ( x ) | Absolute value |\n| --- | --- |\n| port | The port. |", "", "abs=1 port=1"},
		{"", "## [`DEBUG`](https://example.org/page#debug)", "", "DEBUG=4 debug=4"},
		{"", "PRAGMA schema.**cache_size;**", "", "cache_size=2 pragma schema.cache_size=2 pragma=2 schema.cache_size=2"},
		{"", "## [`DEBUG`](https://example.org/other)\n\n**debug, [Settings](/other)**", "", ""},
		{"", "```\n# comment\n```\n\nRaise `work_mem`.", "", ""},
	} {
		page := Page{URL: "https://example.org/page", Title: test.title, Markdown: test.markdown}
		if test.fragment != "" {
			page.Anchors = []fetch.Anchor{{Fragment: test.fragment}}
		}
		claims := map[string]bool{}
		for key, d := range new(Vocabulary).Split(page).definitions() {
			claims[fmt.Sprint(key, "=", int(d.claim))] = true
		}
		if got := strings.Join(slices.Sorted(maps.Keys(claims)), " "); got != test.want {
			t.Errorf("%q defines %q, want %q", test.title+test.markdown, got, test.want)
		}
	}
}
