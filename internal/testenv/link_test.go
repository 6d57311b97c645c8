package testenv

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

func TestLinkDelaysAndSilences(t *testing.T) {
	link := LinkTo(t, Database(t))
	old, err := pgx.Connect(t.Context(), link.URL)
	check(t, err)
	defer old.Close(t.Context())

	const roundTrip = 40 * time.Millisecond
	link.Delay(roundTrip)
	began := time.Now()
	if check(t, old.Ping(t.Context())); time.Since(began) < roundTrip {
		t.Errorf("a round trip took %v, want at least %v", time.Since(began), roundTrip)
	}

	link.Silence()
	check(t, execute(link.URL, "SELECT 1"))
	brief, cancel := context.WithTimeout(t.Context(), 5*roundTrip)
	defer cancel()
	if old.Ping(brief) == nil {
		t.Error("a connection that was open before the silence still works")
	}
}
