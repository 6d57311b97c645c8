package tiers

import "github.com/fetchmill/fetchmill/internal/jobs"

// signalsOf gathers what the headers and meta tags ask of those who use the page.
func signalsOf(b *body) jobs.Signals {
	return jobs.SignalsOf(b.Headers, func(names ...string) []string {
		if b.survey == nil {
			return nil
		}
		return b.survey.Meta(names...)
	})
}
