package discover

import (
	"regexp"
	"testing"

	"github.com/fetchmill/fetchmill/jobs"
)

func TestAnExpressionTakesItsOwnPatternOnly(t *testing.T) {
	paths := []jobs.URL{
		"/docs/install", "/docs/tags/red/", "/issues/12", "/issues/12/edit?tab=files", "/blog/2024/05/a-post", "/wiki/Talk:Flour",
		"/doku.php?id=mill", "/doku.php?id=mill&do=edit", "/doku.php?do=edit&id=oven", "/doku.php?id=mill&do=diff", "/c++/a?page=2",
		"/src/0a1b2c3d4e5f60718293a4b5c6d7e8f901234567/lib/a.go",
	}
	for _, own := range paths {
		pattern := Pattern("https://example.org" + own)
		expression := regexp.MustCompile(Expression(pattern))
		for _, other := range paths {
			if u := "https://example.org" + other; expression.MatchString(string(u)) != (Pattern(u) == pattern) {
				t.Errorf("%s, for %s, is wrong about %s", expression, pattern, u)
			}
		}
	}
}
