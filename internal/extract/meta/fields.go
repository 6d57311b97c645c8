package meta

import (
	"encoding/json"
	"iter"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
	"github.com/fetchmill/fetchmill/jobs"
)

// A field holds at most this much of one page.
const (
	maxFieldBytes   = 1 << 20
	maxFieldMatches = 10_000
)

// ReadFields returns a JSON object with the value of each field, which is null if nothing matches.
// Root is nil for a page that is not HTML.
func ReadFields(root *html.Node, rules []jobs.FieldRule) json.RawMessage {
	fields := make(map[string]json.RawMessage, len(rules))
	for _, rule := range rules {
		switch values := ValuesOf(root, rule); {
		case len(values) == 0:
			fields[rule.Name] = nil
		case rule.All:
			fields[rule.Name], _ = json.Marshal(values)
		default:
			fields[rule.Name], _ = json.Marshal(values[0])
		}
	}
	encoded, _ := json.Marshal(fields) // text only
	return encoded
}

// ValuesOf returns what one rule finds. It passes over a match that lacks the attribute.
func ValuesOf(root *html.Node, rule jobs.FieldRule) (values []string) {
	room := maxFieldBytes
	for n := range elementsOf(root) {
		if !rule.Selector.Match(n) {
			continue
		}
		value, found := valueOf(n, rule.Attribute)
		if !found {
			continue
		}
		if len(value) > room {
			return append(values, jobs.CleanText(strings.ToValidUTF8(value[:room], ""))+"…")
		}
		if values, room = append(values, jobs.CleanText(value)), room-len(value); !rule.All || len(values) == maxFieldMatches {
			break
		}
	}
	return values
}

func valueOf(n *html.Node, attribute string) (value string, found bool) {
	if attribute == "" {
		return dom.Text(n), true
	}
	for _, a := range n.Attr {
		if strings.EqualFold(a.Key, attribute) {
			return strings.TrimSpace(a.Val), true
		}
	}
	return "", false
}

// elementsOf yields the elements below root in the page's order. As in a browser, a template's are no part of the page.
func elementsOf(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		if root != nil {
			yieldElements(root, yield)
		}
	}
}

func yieldElements(parent *html.Node, yield func(*html.Node) bool) bool {
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode && (!yield(n) || n.DataAtom != atom.Template && !yieldElements(n, yield)) {
			return false
		}
	}
	return true
}
