package tiers

import (
	"github.com/fetchmill/fetchmill/internal/fetch"
)

// signalsOf gathers what the headers and meta tags ask of those who use the page.
func signalsOf(b *body) fetch.Signals {
	return fetch.SignalsOf(b.Headers, func(names ...string) []string {
		if b.survey == nil {
			return nil
		}
		return b.survey.Meta(names...)
	})
}
