package robots

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/jobs"
)

const root jobs.URL = "https://example.org/"

func check(t *testing.T, file, target string) *jobs.Failure {
	t.Helper()
	u, failure := root.Resolve(target)
	if failure != nil {
		t.Fatal(failure)
	}
	return Parse([]byte(file), jobs.Product).Check(u)
}

func TestCheck(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct{ name, file, allowed, forbidden string }{
		{"empty file", "", "/ /a", ""},
		{"empty rule", all + "Disallow:", "/ /a", ""},
		{"a page in its place", "<html><body>Not found</body></html>", "/", ""},
		{"prefix", all + "Disallow: /a", "/ /b/a /A", "/a /ab /a/b /a?b"},
		{"the file itself", all + "Disallow: /", "/robots.txt", "/ /robots.txt2"},
		{"byte order mark", "\ufeff" + all + "Disallow: /", "", "/"},
		{"UTF-16", "\xff\xfe" + strings.Join(strings.Split(all+"Disallow: /a", ""), "\x00") + "\x00", "/b", "/a"},
		{"Latin-1 comment", "# caf\xe9\n" + all + "Disallow: / # \xfc", "", "/"},
		{"any line end", "User-agent: *\rDisallow: /a\r\nDisallow: /b", "/c", "/a /b"},
		{"loose spelling", "  useragent : *\nDISALLOW /a\ndisallow: b", "/c", "/a /b"},
		{"rule before any group", "Disallow: /a\n" + all + "Disallow: /b", "/a", "/b"},
		{"own group wins", all + "Disallow: /\n\nUser-agent: FetchMill/1.0\nDisallow: /a", "/b", "/a"},
		{"own group may be empty", all + "Disallow: /\nUser-agent: fetchmill", "/", ""},
		{"own groups merge", "User-agent: fetchmill\nDisallow: /a\nUser-agent: b\nDisallow: /b\nUser-agent: fetchmill\nDisallow: /c", "/b", "/a /c"},
		{"shared group", "User-agent: fetchmill\n\nSitemap: /s\nUser-agent: b\nDisallow: /", "", "/"},
		{"similar names", "User-agent: fetch\nUser-agent: fetchmill-news\nDisallow: /", "/", ""},
		{"longest wins", all + "Disallow: /a\nAllow: /a/b\nDisallow: /a/b/c", "/a/b", "/a/c /a/b/c"},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a", "/a", ""},
		{"root alone", all + "Disallow: /\nAllow: /$", "/", "/private/ /?a"},
		{"wildcards start at the root", all + "Disallow: /a*.gif$", "/b/a.gif /a.gif?x", "/a.gif /a/b.gif"},
		{"regexp signs are text", all + "Disallow: /*a+(b|c).", "/aab/", "/xa+(b|c)."},
		{"query", all + "Disallow: /*?sort=", "/sort=", "/a?sort=1"},
		{"percent-encoding", all + "Disallow: /ツ\nDisallow: /%7euser\nDisallow: /a%2fb", "/a/b", "/%e3%83%84 /ツ /~user /a%2Fb"},
		{"literal star", all + "Disallow: /a%2Ab", "/axb", "/a*b"},
		{"index page", all + "Disallow: /\nAllow: /a/index.html", "/a/ /a/index.html", "/a/b /"},
		{"a delay ends no group", "User-agent: fetchmill\nCrawl-delay: 1\nUser-agent: b\nDisallow: /secret", "/a", "/secret"},
		{"odd delay", all + "Crawl-delay: soon\nDisallow: /a", "/b", "/a"},
		{"500 KiB count", all + strings.Repeat("# padding\n", 51_000) + "Disallow: /a", "/b", "/a"},
		{"half a rule is none", all + strings.Repeat("#", MaxSize-len(all+"\nDisallow: /")) + "\nDisallow: /long", "/ /a", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			for target := range strings.FieldsSeq(c.allowed) {
				if failure := check(t, c.file, target); failure != nil {
					t.Errorf("%s: %v", target, failure)
				}
			}
			for target := range strings.FieldsSeq(c.forbidden) {
				if failure := check(t, c.file, target); failure == nil || failure.Code != jobs.BlockedURL || failure.Rule != jobs.RuleRobots {
					t.Errorf("%s: got %v, want a refusal by robots", target, failure)
				}
			}
		})
	}
}

func TestRefusalNamesTheLineAndTheFlag(t *testing.T) {
	message := check(t, "User-agent: *\nDisallow: /a\nDisallow: /a/b*", "/a/bc").Message
	if !strings.Contains(message, "Disallow: /a/b*") || !strings.Contains(message, "--ignore-robots") {
		t.Errorf("message = %q", message)
	}
}

func TestCrawlDelay(t *testing.T) {
	for value, want := range map[string]time.Duration{
		"10": 10 * time.Second, "0.5": 500 * time.Millisecond, "10s": 10 * time.Second, "-1": 0, "NaN": 0,
		strings.Repeat("9", 400): maxCrawlDelay,
	} {
		file := "User-agent: other\nCrawl-delay: 99\nUser-agent: *\nCrawl-delay: " + value
		if got := Parse([]byte(file), jobs.Product).CrawlDelay(); got != want {
			t.Errorf("Crawl-delay: %.10s = %v, want %v", value, got, want)
		}
	}
}

func TestSitemapsAndContentSignal(t *testing.T) {
	rules := Parse([]byte("Sitemap: https://a.example/1\nUser-agent: *\nContent-Signal: ai-train=no\nAllow: /\nUser-agent: b\nsitemap: /2"), jobs.Product)
	if !slices.Equal(rules.Sitemaps(), []string{"https://a.example/1", "/2"}) || rules.ContentSignal() != "ai-train=no" {
		t.Errorf("got %q and %q", rules.Sitemaps(), rules.ContentSignal())
	}
}

func TestIntricateRulesAreRefusedQuickly(t *testing.T) {
	file := "User-agent: *\n" + strings.Repeat("Disallow: /"+strings.Repeat("*a", 1000)+"$\n", 200)
	if failure := check(t, file, "/"+strings.Repeat("a", 20_000)+"b"); failure == nil || !strings.Contains(failure.Message, "intricate") {
		t.Errorf("got %v", failure)
	}
}

// The model is RFC 9309, section 2.2.2, written the slow way.
func TestCheckAgreesWithTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(alphabet string) string {
		letters := []byte("/x")
		for range random.IntN(5) {
			letters = append(letters, alphabet[random.IntN(len(alphabet))])
		}
		return string(letters)
	}
	for range 1000 {
		file, target, longest, want := "User-agent: *\n", word("ab/+"), -1, true
		for range 1 + random.IntN(5) {
			pattern, end, allow := word("ab/+**"), []string{"", "$"}[random.IntN(2)], random.IntN(2) == 0
			file += fmt.Sprintf("%s: %s%s\n", map[bool]string{true: "Allow", false: "Disallow"}[allow], pattern, end)
			matches := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + end).MatchString(target)
			if length := len(pattern + end); matches && (length > longest || length == longest && allow) {
				longest, want = length, allow
			}
		}
		if got := check(t, file, target) == nil; got != want {
			t.Fatalf("%s is allowed: %t, want %t, by\n%s", target, got, want, file)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%e3\nCrawl-delay: 1.5\nSitemap: /s\nContent-Signal: a=b", "/a/b?c")
	f.Add("\ufeffuser-agent fetchmill\rdisallow *\xe9$$", "/%")
	f.Fuzz(func(t *testing.T, file, target string) {
		rules := Parse([]byte(file), jobs.Product)
		said := strings.Join(rules.Sitemaps(), "") + rules.ContentSignal()
		if u, failure := root.Resolve(target); failure == nil {
			if failure := rules.Check(u); failure != nil {
				said += failure.Message
			}
		}
		if !utf8.ValidString(said) || strings.Contains(said, "\x00") {
			t.Errorf("%q cannot be stored as text", said)
		}
		if delay := rules.CrawlDelay(); delay < 0 || delay > maxCrawlDelay {
			t.Errorf("delay = %v", delay)
		}
	})
}
