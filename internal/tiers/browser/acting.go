package browser

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/jobs"
)

// reportAddress matches where a page writes down what its reader has seen. Only a request that acts is judged by it.
var reportAddress = regexp.MustCompile(`(?i)[/._-](metrics?|stats?|statistics|events?|views?|visits?|seen|progress|activity)([/._-]|$)`)

// provoked counts the requests for data that a page has made while it was scrolled, clicked or pressed.
type provoked struct {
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
// Any reader scrolls and opens tabs, so then only what plainly acts is withheld.
// A button is chosen by its label alone, and so after a press all is withheld that does not plainly read.
func (t *tab) withholds(s state, p *paused) bool {
	if !s.revealing {
		return false
	}
	intent := p.intent()
	withheld := intent == discover.IntentAct || s.pressing && intent != discover.IntentRead
	if !p.isData() {
		return withheld
	}
	u, _ := jobs.URL("").Resolve(p.Request.URL) // a valid one, if it is the site's own
	named := u.Path()
	if s.isOwn(p) && u.Host() != s.last.URL.Host() {
		named = "/" + strings.TrimSuffix(u.Host(), string(u.Site())) + named
	}
	count := &t.traffic.browsed
	if s.pressing {
		count = &t.traffic.pressed
	}
	t.update(func() {
		switch {
		case trackerAddress.MatchString(named):
		case !withheld:
			count.sent++
		case s.isOwn(p) && (s.pressing || !reportAddress.MatchString(named)):
			count.withheld++
		}
	})
	return withheld
}

// checkpoint is how a page stood before an action.
type checkpoint struct {
	provoked
	action action
	text   int
}

func (w *settler) checkpoint() checkpoint {
	w.mu.Lock()
	defer w.mu.Unlock()
	return checkpoint{provoked: w.traffic.browsed, text: w.measurement.Text}
}

// broughtNothing takes a little more text for a notice of the failure, unless some request was sent.
func (c checkpoint) broughtNothing(later checkpoint) bool {
	return later.text == c.text || later.sent == c.sent && later.text < c.text+leftoverText
}

// withheldPart says what a page lacks because a request was not sent, or returns "".
// Each tab is judged by itself, and scrolling as a whole.
func (w *settler) withheldPart() jobs.PartialReason {
	w.mu.Lock()
	pressed := w.traffic.pressed
	w.mu.Unlock()
	if pressed.withheld > 0 && (pressed.sent == 0 || w.measurement.Text == w.textBefore) {
		return press.partial()
	}
	end := w.checkpoint()
	points := append(slices.Clone(w.checkpoints), end)
	firstScroll := slices.IndexFunc(points, func(c checkpoint) bool { return c.action == scroll })
	for i, before := range w.checkpoints {
		switch after := points[i+1]; {
		case after.withheld == before.withheld:
		case before.action == scroll && points[firstScroll].broughtNothing(end), before.action == click && before.broughtNothing(after):
			return before.action.partial()
		}
	}
	return ""
}
