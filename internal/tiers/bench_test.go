package tiers

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// BenchmarkSmallPage sets a whole fetch beside a bare GET of the same page. Both include the origin's work.
func BenchmarkSmallPage(b *testing.B) {
	links := make([]string, 12)
	for i := range links {
		links[i] = fmt.Sprint("/page/", i)
	}
	u := testweb.NewSite(b).Handle("/", testweb.HTML(testweb.Article("Mills of the river", links...)))
	b.Run("bare", func(b *testing.B) {
		transport := new(http.Transport)
		defer transport.CloseIdleConnections()
		request, _ := http.NewRequestWithContext(b.Context(), http.MethodGet, string(u), http.NoBody)
		for b.Loop() {
			answer, err := transport.RoundTrip(request)
			if err != nil {
				b.Fatal(err)
			}
			_, _ = io.ReadAll(answer.Body)
			_ = answer.Body.Close()
		}
	})
	b.Run("ladder", func(b *testing.B) {
		req := ask(u)
		for b.Loop() {
			wantPage(b, fetchURL(b, req), jobs.TierHTTP)
		}
	})
}
