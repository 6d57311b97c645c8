package robots

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/temoto/robotstxt"

	"github.com/fetchmill/fetchmill/jobs"
)

// maxMatchWork bounds the wildcard matching for one URL, as pattern bytes times URL bytes.
const maxMatchWork = 1 << 24

// Rules are what one robots.txt asks of one agent. They are safe for concurrent use.
type Rules struct {
	group    group
	sitemaps []string
}

// CrawlDelay returns the time to leave between requests, or zero.
func (r *Rules) CrawlDelay() time.Duration { return r.group.crawlDelay }

// ContentSignal returns the agent's Content-Signal line, such as "search=yes, ai-train=no".
func (r *Rules) ContentSignal() string { return r.group.contentSignal }

// Sitemaps returns the file's Sitemap lines as they were written.
func (r *Rules) Sitemaps() []string { return r.sitemaps }

// Check returns nil if u may be fetched, and otherwise a failure that names the rule.
func (r *Rules) Check(u jobs.URL) *jobs.Failure {
	if len(r.group.rules) == 0 || u.Target() == "/robots.txt" {
		return nil
	}
	target, work := normalize(u.Target(), "*$"), 0
	for _, rule := range r.group.rules {
		if !rule.mayMatch(target) {
			continue
		}
		if strings.ContainsAny(rule.pattern, "*$") {
			if work += len(rule.pattern) * max(len(target), 256); work > maxMatchWork {
				return refuse(u, "its wildcard rules are too intricate to check")
			}
			if !matches(rule.pattern, target) {
				continue
			}
		}
		if rule.allow {
			return nil
		}
		return refuse(u, fmt.Sprintf("Disallow: %.200s", rule.pattern))
	}
	return nil
}

func refuse(u jobs.URL, why string) *jobs.Failure {
	return jobs.Blocked(jobs.RuleRobots, "%s/robots.txt forbids this URL (%s); --ignore-robots overrides it", u.Origin(), why)
}

type rule struct {
	allow bool
	// pattern is normalized: * is a wildcard, and $ stands only at the end.
	pattern string
}

func newRule(allow bool, value string) rule {
	if value[0] != '/' && value[0] != '*' {
		value = "/" + value
	}
	value, anchored := strings.CutSuffix(value, "$")
	pattern := normalize(value, "$")
	if anchored {
		pattern += "$"
	}
	return rule{allow, pattern}
}

// precedence puts the longer rule first, and Allow before an equally long Disallow.
func (r rule) precedence(other rule) int {
	if byLength := cmp.Compare(len(other.pattern), len(r.pattern)); byLength != 0 || r.allow == other.allow {
		return byLength
	}
	if r.allow {
		return -1
	}
	return 1
}

// mayMatch looks for the literal pieces of the pattern. That settles a rule with no wildcard.
func (r rule) mayMatch(target string) bool {
	prefix, rest, _ := strings.Cut(strings.TrimSuffix(r.pattern, "$"), "*")
	if !strings.HasPrefix(target, prefix) {
		return false
	}
	for piece := range strings.SplitSeq(rest, "*") {
		if !strings.Contains(target, piece) {
			return false
		}
	}
	return true
}

// matches asks robotstxt, whose patterns float: a mark that no normalized text holds pins them to the start.
// Few rules get here for any URL, so compiling anew is cheaper than keeping thousands of regexps.
func matches(pattern, target string) bool {
	const start = "/\x01"
	file, err := robotstxt.FromString("User-agent: *\nDisallow: " + start + pattern + "\n")
	return err == nil && !file.TestAgent(start+target, "*")
}

// normalize gives each byte one spelling: unreserved characters bare, and in
// uppercase percent-encoding what a URL cannot hold, or is listed in special.
func normalize(s, special string) string {
	var out strings.Builder
	out.Grow(len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		escape := c <= ' ' || c >= 0x7f || strings.IndexByte("%\"'<>\\^`{|}[]", c) >= 0 || strings.IndexByte(special, c) >= 0
		if c == '%' && i+2 < len(s) {
			if decoded, err := hex.DecodeString(s[i+1 : i+3]); err == nil {
				c, i = decoded[0], i+2
				escape = !isUnreserved(c)
			}
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func isUnreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
