package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestRevealingSendsNothingThatActs(t *testing.T) {
	t.Parallel()
	const post = `<script>const post = (to, body) => fetch(to, {method: 'POST', body})</script>`
	button := func(script string) string {
		return fmt.Sprintf(`<p id=list>First</p><script>const show = () => { list.append(' Second'); more.remove() }</script>
			<button id=more onclick="%s">Load more</button>`, script)
	}
	scrolling := func(script string) string {
		return `<p id=list style="height:3000px">First</p><script>const show = () => list.append(' Second')
			onscroll = () => { onscroll = null; ` + script + ` }</script>`
	}
	tab := func(name, request string) string {
		return fmt.Sprintf(`<details><summary onclick="%s.then(() => this.after(' Text of %s'))">%[2]s</summary></details>`, request, name)
	}
	for name, c := range map[string]struct {
		page, want, sent string
		partial          jobs.PartialReason
	}{
		"a GraphQL query": {
			page: button(`post('/api', JSON.stringify({query: '{ rows }'})).then(show)`), want: "First Second", sent: "/api",
		},
		"a form that asks for a page": {
			page: button(`const form = new FormData(); form.set('offset', 1); post('/api', form).then(show)`),
			want: "First Second", sent: "/api",
		},
		"a read beside an action": {
			page: button(`post('/api/seen'); navigator.sendBeacon('/api/like'); fetch('/api').then(show)`),
			want: "First Second", sent: "/api",
		},
		"a mutation": {
			page: button(`post('/api/graphql', JSON.stringify({query: 'mutation { spend }'})).then(show)`),
			want: "First Load more", partial: jobs.PartialMoreBehindButton,
		},
		"a request that waits for its answer": {
			page: button(`const r = new XMLHttpRequest(); r.open('POST', '/api/orders', false); r.send('sku=7'); show()`),
			want: "First Load more", partial: jobs.PartialMoreBehindButton,
		},
		"a pager that posts an order": {
			page: `<table><tbody><tr><td>First</table><button onclick="post('/api/orders', 'sku=7')">Next page</button>`,
			want: "First", partial: jobs.PartialMoreBehindButton,
		},
		"scrolling, which sends what it would for a visitor": {
			page: scrolling(`post('/api/like'); post('/api').then(show)`), want: "First Second", sent: "/api",
		},
		"scrolling that updates the view": {
			page: scrolling(`post('/api/view-update-component').then(show)`), want: "First Second", sent: "/api/view-update-component",
		},
		"scrolling that needs an action": {
			page: scrolling(`post('/api/cart/update').then(show, () => list.append(' Sorry'))`),
			want: "First Sorry", partial: jobs.PartialMoreOnScroll,
		},
		"scrolling that is only reported": {
			page: scrolling(`navigator.sendBeacon('/api/save'); post('/api/analytics/add'); post('/api/metrics/send')`), want: "First",
		},
		"a section that updates the view": {
			page: tab("Rye", `post('/api/update')`), want: "Rye Text of Rye", sent: "/api/update",
		},
		"a section that needs an action, before one that does not": {
			page: tab("Rye", `post('/api/unlock')`) + tab("Oats", `fetch('/api')`),
			want: "Rye Oats Text of Oats", sent: "/api", partial: jobs.PartialMoreInTabs,
		},
		"a press that may act": {
			page: button(`post('/api/update').then(show)`), want: "First Load more", partial: jobs.PartialMoreBehindButton,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, request := serve(t, "<!doctype html>"+post+c.page)
			site.Handle("/api*", testweb.Text("ok"))
			response := mustRender(t, shared, request)
			var sent []string
			for _, request := range site.Requests() {
				if strings.HasPrefix(request.Target, "/api") {
					sent = append(sent, request.Target)
				}
			}
			got := strings.Join(strings.Fields(textOf(response)), " ")
			if got != c.want || response.Rendering.Partial != c.partial || strings.Join(sent, " ") != c.sent {
				t.Errorf("text %q, partial %q after %q", got, response.Rendering.Partial, sent)
			}
		})
	}
}
