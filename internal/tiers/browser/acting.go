package browser

import (
	"net/http"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/jobs"
)

// pressed counts the requests for data that a page has made since its "Load more" or its pager was first pressed.
type pressed struct {
	sent int
	// withheld leaves out those of trackers and of other sites, which bring no content.
	withheld int
}

// intent is what a request would do at its server.
func (p *paused) intent() discover.Intent {
	switch p.Request.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		return discover.IntentRead
	case http.MethodPost:
		var body []byte
		for _, part := range p.Request.Body {
			body = append(body, part.Bytes...)
		}
		if u, invalid := jobs.URL("").Resolve(p.Request.URL); invalid == nil {
			return discover.IntentOf(u, body)
		}
	}
	return discover.IntentAct
}

// withholds reports whether a request must not be sent, since our scrolling or clicking may have caused it.
// A button is chosen by its label alone, and so after a press even a request whose intent does not show is withheld.
func (t *tab) withholds(s state, p *paused) bool {
	if !s.revealing {
		return false
	}
	intent := p.intent()
	withheld := intent == discover.IntentAct || s.pressing && intent == discover.IntentUnknown
	if !s.pressing || !p.isData() {
		return withheld
	}
	u, _ := jobs.URL("").Resolve(p.Request.URL) // a valid one, if it is the site's own
	t.update(func() {
		switch {
		case trackerAddress.MatchString(u.Path()):
		case !withheld:
			t.traffic.pressed.sent++
		case s.isOwn(p):
			t.traffic.pressed.withheld++
		}
	})
	return withheld
}

// lacksWithheld reports whether a press has brought nothing, because its request was not sent.
func (w *settler) lacksWithheld() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.traffic.pressed.withheld > 0 && (w.traffic.pressed.sent == 0 || w.measurement.Text == w.textBefore)
}
