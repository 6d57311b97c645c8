package tiers

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestADocumentHasACapOfItsOwn(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	padding := strings.Repeat("% padding\n", 11<<20/10)
	pdf := strings.Replace(testweb.PDF("Mills", story), "\nxref", "\n"+padding+"xref", 1)
	urls := []jobs.URL{
		site.Handle("/sent-as-text", testweb.Serve("text/plain", pdf)),
		site.Handle("/packed.pdf", testweb.WithHeader("Content-Encoding", "gzip", testweb.Serve("application/octet-stream",
			testweb.Compress("gzip", pdf)))),
	}
	for _, url := range urls {
		req := ask(url)
		if page := wantPage(t, fetchURL(t, req), jobs.TierHTTP); page.Markdown != story || page.Partial != "" {
			t.Errorf("%s: got %+v", url, page)
		}
		req.Options.MaxDocumentBytes = 1 << 20
		if f := wantFailure(t, fetchURL(t, req), "too_large"); !strings.Contains(f.Message, "1.0 MiB; raise --max-document-bytes") {
			t.Errorf("%s: got %q", url, f.Message)
		}
	}
	req := ask(site.Handle("/log.pdf", testweb.Serve("application/pdf", "<html><p>"+story+"<!--"+padding)))
	if page := wantPage(t, fetchURL(t, req), jobs.TierHTTP); page.Partial != jobs.PartialCut {
		t.Errorf("a page that claims to be a PDF is not cut: %q", page.Partial)
	}
}

func TestDataFilesAreToldByTheirBytes(t *testing.T) {
	t.Parallel()
	site := testweb.NewSite(t)
	const table, feed = "| Ort | Tiefe |\n| --- | --- |\n| Mühle | 3,5 |", "# Mill\n\n## Rye"
	for _, test := range []struct{ path, contentType, body, want string }{
		{"/a", "application/vnd.ms-excel", "\xff\xfe" + strings.Join(strings.Split("Ort\tTiefe\nM\xfchle\t3,5\n", ""), "\x00") +
			"\x00", table},
		{"/b", "application/vnd.ms-excel", "Ort;Tiefe\r\nM\xfchle;3,5\r\n", table},
		{"/c.csv", "application/octet-stream", "Ort;Tiefe\nMühle;3,5", table},
		{"/d", "text/html", `<?xml version="1.0"?><rss><channel><title>Mill</title><item><title>Rye</title></item></channel></rss>`, feed},
	} {
		page := wantPage(t, fetchURL(t, ask(site.Handle(test.path, testweb.Serve(test.contentType, test.body)))), jobs.TierHTTP)
		if page.Markdown != test.want {
			t.Errorf("%s: got %q", test.path, page.Markdown)
		}
	}
}
