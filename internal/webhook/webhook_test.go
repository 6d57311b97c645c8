package webhook

import (
	"net/http"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/testweb"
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
