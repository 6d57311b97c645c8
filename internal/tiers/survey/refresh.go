package survey

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// refreshValue follows the HTML standard's "shared declarative refresh steps".
var refreshValue = regexp.MustCompile(`(?is)^\s*(?:(\d+)|\.)[\d.]*(?:\s*[;,]|\s)\s*(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))`)

// Refresh returns where a Refresh header, or else a meta tag, sends a reader, or "".
// A page with text of its own is left only if the reader gets no time for it: the rest are timers that sign out or reload.
func (p *Page) Refresh(header string) string {
	for _, meta := range p.metas {
		if header == "" && strings.EqualFold(dom.Attr(meta, "http-equiv"), "refresh") {
			header = dom.Attr(meta, "content")
		}
	}
	match := refreshValue.FindStringSubmatch(header)
	if match == nil {
		return ""
	}
	patience := 1
	if p.own < aParagraph {
		patience = 30
	}
	if seconds, _ := strconv.Atoi(match[1]); seconds > patience {
		return ""
	}
	return strings.TrimSpace(match[2] + match[3] + match[4])
}
