package api

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestACallerWhoReadsNothingLosesItsTurn(t *testing.T) {
	for name, kind := range map[string]*turns{
		"in any case":        {patience: 2 * time.Second},
		"when another waits": {patience: time.Hour, crowdedPatience: 10 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			kind.taken = make(chan struct{}, 1)
			large := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, 32<<20)) })
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { kind.serve(large, w, r) }))
			t.Cleanup(server.Close)
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			var answers [2]*http.Response
			for i := range answers {
				request, _ := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
				answer, err := server.Client().Do(request)
				if err != nil {
					t.Fatal(err)
				}
				defer answer.Body.Close()
				answers[i] = answer
			}
			if _, err := io.Copy(io.Discard, answers[1].Body); err != nil {
				t.Errorf("the caller who reads got %v", err)
			}
			if n, err := io.Copy(io.Discard, answers[0].Body); err == nil {
				t.Errorf("the stalled answer ended well, after %d bytes", n)
			}
		})
	}
}
