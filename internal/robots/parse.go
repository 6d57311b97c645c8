// Package robots reads robots.txt as RFC 9309 has it.
package robots

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// MaxSize is how much of a file counts. The RFC asks for 500 KiB at least.
	MaxSize = 512 << 10
	// maxCrawlDelay is the time for which a file is kept: a longer delay could not be honoured.
	maxCrawlDelay = 24 * time.Hour
)

// group is all that the groups for one agent say.
type group struct {
	rules         []rule
	crawlDelay    time.Duration
	contentSignal string
}

// Parse returns what body asks of the agent, a product token. Lines that make no sense are skipped.
func Parse(body []byte, agent string) *Rules {
	var (
		own, anyone       group
		sitemaps          []string
		named             bool // some group names the agent
		forOwn, forAnyone bool // whom the present group is for
		listingAgents     bool // only Allow and Disallow end a list of agents
		// Crawl-delay is no part of the RFC. It is for the agents that are named right above it.
		delayForOwn, delayForAnyone, delaySeen bool
	)
	for line := range strings.FieldsFuncSeq(text(body), func(r rune) bool { return r == '\n' || r == '\r' }) {
		key, value := splitRecord(line)
		switch key {
		case "useragent":
			if !listingAgents || delaySeen {
				delayForOwn, delayForAnyone, delaySeen = false, false, false
			}
			if !listingAgents {
				forOwn, forAnyone, listingAgents = false, false, true
			}
			isOwn, isAnyone := agent != "" && strings.EqualFold(productToken(value), agent), value == "*" || strings.HasPrefix(value, "* ")
			forOwn, forAnyone = forOwn || isOwn, forAnyone || isAnyone
			delayForOwn, delayForAnyone = delayForOwn || isOwn, delayForAnyone || isAnyone
			named = named || forOwn
		case "sitemap":
			if value != "" {
				sitemaps = append(sitemaps, jobs.CleanText(strings.Clone(value)))
			}
		case "crawldelay":
			if delaySeen = true; delayForOwn {
				own.add(key, value)
			} else if delayForAnyone {
				anyone.add(key, value)
			}
		case "allow", "disallow", "contentsignal":
			listingAgents = listingAgents && key == "contentsignal"
			if forOwn {
				own.add(key, value)
			} else if forAnyone {
				anyone.add(key, value)
			}
		}
	}
	if !named {
		own = anyone
	}
	slices.SortStableFunc(own.rules, rule.precedence)
	return &Rules{group: own, sitemaps: sitemaps}
}

// text drops a byte order mark, whole or broken, and what lies past MaxSize.
func text(body []byte) string {
	if len(body) > MaxSize {
		body = body[:1+bytes.LastIndexAny(body[:MaxSize], "\r\n")] // half a rule is another rule
	}
	body, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	return strings.TrimPrefix(strings.TrimPrefix(string(body), "\xef\xbb"), "\xef")
}

// splitRecord returns a line's key, in lower case and without hyphens or spaces, and its value.
func splitRecord(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if !found {
		if fields := strings.Fields(line); len(fields) == 2 { // a forgotten colon
			key, value = fields[0], fields[1]
		} else {
			return "", ""
		}
	}
	return strings.ToLower(keyFillers.Replace(key)), strings.TrimSpace(value)
}

var keyFillers = strings.NewReplacer("-", "", " ", "", "\t", "")

// productToken returns the name in a value such as FooBot/1.0.
func productToken(value string) string {
	rest := strings.TrimLeftFunc(value, func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || r == '-' || r == '_'
	})
	return value[:len(value)-len(rest)]
}

func (g *group) add(key, value string) {
	switch {
	case value == "":
	case key == "crawldelay":
		g.crawlDelay = max(g.crawlDelay, parseDelay(value))
	case key == "contentsignal":
		g.contentSignal = cmp.Or(g.contentSignal, jobs.CleanText(strings.Clone(value)))
	default:
		g.rules = append(g.rules, newRule(key == "allow", value))
		// A folder and its index page are one page, and sites write their files for crawlers that know it.
		if folder, name := path.Split(value); key == "allow" && folder != "" && (name == "index.html" || name == "index.htm") {
			g.rules = append(g.rules, newRule(true, folder+"$"))
		}
	}
}

// parseDelay reads the seconds at the start of a value such as 10, 0.5 or 10s.
func parseDelay(value string) time.Duration {
	number := value[:len(value)-len(strings.TrimLeft(value, "0123456789."))]
	seconds, _ := strconv.ParseFloat(number, 64)
	return time.Duration(min(seconds, maxCrawlDelay.Seconds()) * float64(time.Second))
}
