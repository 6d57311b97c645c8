package dashboard

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/fetchmill/fetchmill/jobs"
)

// formats are the functions of the templates.
var formats = template.FuncMap{
	"number":  humanize.Comma,
	"size":    func(n int) string { return humanize.IBytes(uint64(n)) },
	"stamp":   func(at time.Time) string { return at.UTC().Format("2006-01-02 15:04:05 UTC") },
	"since":   func(at time.Time) string { return span(time.Since(at).Seconds()) },
	"until":   func(at time.Time) string { return span(time.Until(at).Seconds()) },
	"span":    span,
	"rate":    rate,
	"percent": func(part, whole int64) string { return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1))) },
	"share":   share,
	"kept":    func(part float32) string { return share(int64(1e6*part), 1e6) },
	"clock":   func(at time.Time) string { return at.UTC().Format("15:04:05 UTC") },
	"count":   count,
	"jobsOf":  func(batch string) jobList { return jobList{Batch: batch} },
	"add":     func(a, b int) int { return a + b },
	"partial": jobs.ExplainPartial,
	"json":    indented,
	"marks":   marks,
	"odd":     func(i int) bool { return i%2 == 1 },
}

var marked = regexp.MustCompile(`\*\*([^* ]*[^* ,(])\*\*`)

// marks splits a snippet so that every second part is a match. The asterisks of code, as in **kwargs, stay.
func marks(snippet string) []string {
	return strings.Split(marked.ReplaceAllString(snippet, "\x00$1\x00"), "\x00")
}

func count(n int64, one, many string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(min(n, 2)), one, many)
}

// share rounds down, so that 100% means all.
func share(part, whole int64) string { return fmt.Sprintf("%d%%", 100*part/max(whole, 1)) }

func span(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds < 2*minute:
		return fmt.Sprintf("%.0f s", max(seconds, 0))
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.0f h", seconds/hour)
	default:
		return fmt.Sprintf("%.0f days", seconds/day)
	}
}

func rate(perSecond float64) string {
	switch {
	case perSecond < 1:
		return fmt.Sprintf("%.0f/min", 60*perSecond)
	case perSecond < 10:
		return fmt.Sprintf("%.1f/s", perSecond)
	default:
		return fmt.Sprintf("%.0f/s", perSecond)
	}
}

// indented returns nothing for an empty object or array.
func indented(value json.RawMessage) string {
	var text bytes.Buffer
	if json.Indent(&text, value, "", "  ") != nil || text.Len() <= len("{}") {
		return ""
	}
	return text.String()
}
