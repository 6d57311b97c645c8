package webhook

import (
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestSend(t *testing.T) {
	site, closed := testweb.NewSite(t), testweb.NewSite(t)
	closed.Close()
	accepts := site.Handle("/t0ken/ok", testweb.Status(204))
	open, strict := netguard.New(testweb.Options().Guard, nil), netguard.New(jobs.Defaults().Guard, nil)
	for _, test := range []struct {
		guard *netguard.Guard
		url   jobs.URL
		want  string
	}{
		{open, accepts, ""},
		{strict, accepts, "private address"},
		{open, site.Handle("/t0ken/moved", testweb.Redirect(307, accepts)), "follows no redirect"},
		{open, site.Handle("/t0ken/broken", testweb.Status(500)), "status 500"},
		{open, site.URL("/t0ken/100%"), "invalid URL escape"},
		{open, closed.URL("/t0ken"), "cannot connect"},
	} {
		err := Send(t.Context(), test.guard, Message{ID: "msg_1", Body: "{}", URL: test.url})
		if (err == nil) != (test.want == "") || err != nil && (!strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "t0ken")) {
			t.Errorf("%s gave %v, want %q", test.url, err, test.want)
		}
	}
	got := site.RequestsFor("/t0ken/ok")
	if len(got) != 1 || got[0].Method != http.MethodPost || got[0].Header.Get("Webhook-Id") != "msg_1" || got[0].Header["Webhook-Signature"] != nil {
		t.Errorf("the receiver got %+v", got)
	}
}

func TestSendReportsTheWaitThatIsAskedFor(t *testing.T) {
	busy := testweb.NewSite(t).Handle("/busy", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "90")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	err := Send(t.Context(), netguard.New(testweb.Options().Guard, nil), Message{ID: "msg_1", Body: "{}", URL: busy})
	if !errors.Is(err, jobs.WebhookRefusal{Status: http.StatusTooManyRequests, RetryAfter: 90 * time.Second}) {
		t.Errorf("got %#v", err)
	}
}

func TestShortSecretsAreRefused(t *testing.T) {
	for size, isValid := range map[int]bool{1: false, 23: false, 24: true} {
		change := jobs.ScheduleChange{Secret: "whsec_" + base64.StdEncoding.EncodeToString(make([]byte, size))}
		if _, err := change.Normalized(); (err == nil) != isValid {
			t.Errorf("a key of %d bytes gives %v", size, err)
		}
	}
}
