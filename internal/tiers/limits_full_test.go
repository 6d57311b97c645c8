//go:build full

package tiers

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// peakMemory returns the most memory that the process held while it did the work.
func peakMemory(t *testing.T, work func()) (megabytes int) {
	t.Helper()
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil { // resets the peak
		t.Fatal(err)
	}
	work()
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	kibibytes, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	return kibibytes * 1024 / 1e6
}

// fill repeats a part until the body is as long as --max-bytes allows.
func fill(part string) string { return strings.Repeat(part, (10<<20-200)/len(part)) }

func TestFullHeavyBodiesEndInBoundedMemory(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(200))       // as a worker has it
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(400e6)) // as one has it in a container of 500 MB
	const start = "<p>" + story + "</p>"
	var attributes strings.Builder
	for i := 0; attributes.Len() < 10<<20-200; i++ {
		fmt.Fprintf(&attributes, " a%d=1", i)
	}
	bomb := func(coding string) func() string {
		return func() string { return testweb.Compress(coding, start+strings.Repeat("mill ", 20<<20)) }
	}
	filled := func(before, part, after string) func() string {
		return func() string { return before + fill(part) + after }
	}
	for _, c := range []struct {
		name, contentType, coding string
		body                      func() string
	}{
		{"gzip bomb", "", "gzip", bomb("gzip")},
		{"Brotli bomb", "", "br", bomb("br")},
		{"zstd bomb", "", "zstd", bomb("zstd")},
		{"nested tags", "", "", filled(start, "<div>", "")},
		{"nested tags with text", "", "", filled(start, "<div><span>a mill on the river turns ", "")},
		{"nested tables", "", "", filled(start, "<table><tr><td>a mill on the river turns by day and by night ", "")},
		{"nested quotes and lists", "", "", filled(start, "<blockquote><ul><li>a mill on the river turns by day and by night ", "")},
		{"unclosed formatting", "", "", filled(start, "<p><b><i class=a>a mill on the river turns by day and by night ", "")},
		{"short paragraphs", "", "", filled(start, "<p>a mill turns on", "")},
		{"links", "", "", filled(start, `<a href="/mill">a mill</a>`, "")},
		{"huge class", "", "", filled(`<div class="`, "a b-c ", `">`+start)},
		{"huge style", "", "", filled(`<div style="`, "a:b;", `">`+start)},
		{"huge link", "", "", filled(start+`<a href="/`, "é/../", `">mill</a>`)},
		{"huge title", "", "", filled("<title>", "mill - ", "</title>"+start)},
		{"huge refresh", "", "", filled(`<meta http-equiv=refresh content="0;url=`, "a ", `">`+start)},
		{"a million attributes", "", "", func() string { return start + "<div" + attributes.String() + ">" }},
		{"XHTML", "application/xhtml+xml", "", filled(start, "<a b='c' ", "")},
		{"Markdown", "text/markdown", "", filled(story, "[a](", "")},
		{"nested JSON", "text/html", "", filled("", "[", "")},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer := testweb.WithHeader("Content-Encoding", c.coding, testweb.Serve(cmp.Or(c.contentType, "text/html"), c.body()))
			req := ask(testweb.NewSite(t).Handle("/", answer))
			var result fetch.Result
			began := time.Now()
			peak := peakMemory(t, func() { result = fetchURL(t, req) })
			t.Logf("%.1f s, %d MB, failure: %v", time.Since(began).Seconds(), peak, result.Failure)
			if result.Page == nil {
				wantFailure(t, result, "no_content/too_complex")
			}
			if peak >= 500 || result.Response.Body.Complete != (c.coding == "") {
				t.Errorf("the peak was %d MB, and the body is complete: %t", peak, result.Response.Body.Complete)
			}
		})
	}
}
