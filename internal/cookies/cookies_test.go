package cookies

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/fetchmill/fetchmill/jobs"
)

func sent(jar *Jar, u jobs.URL) string {
	var pairs []string
	for _, cookie := range jar.For(u) {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; ")
}

const netscape = "# Netscape HTTP Cookie File\n\n" +
	"#HttpOnly_wiki.example.org\tFALSE\t/\tTRUE\t0\tsid\t\"a b\"=\n" +
	".example.org\tTRUE\t/docs\tFALSE\t4102444800\tempty\t\n" +
	"wiki.example.org\tFALSE\t/\tFALSE\t1000\told\t1\n" +
	"other.example\tFALSE\t/\tFALSE\t0\tforeign\t1\n"

func TestFilesAsToolsWriteThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(netscape)
	want := []jobs.Cookie{
		{Name: "sid", Value: `"a b"=`, Domain: "wiki.example.org", Path: "/", HTTPOnly: true, Secure: true},
		{Name: "empty", Domain: ".example.org", Path: "/docs", Expires: 4102444800},
	}
	for name, file := range map[string]string{
		"curl":       netscape,
		"Windows":    "\uFEFF" + strings.ReplaceAll(netscape, "\n", "\r\n"),
		"PowerShell": utf16,
		"pasted":     strings.ReplaceAll(netscape, "\t", "    "),
		"Python":     strings.Replace(netscape, "TRUE\t0\t", "TRUE\t\t", 1),
		"wget":       strings.ReplaceAll(netscape, "wiki.example.org", "Wiki.example.org:8443"),
		"no dot":     strings.Replace(netscape, "\n.example.org", "\nexample.org", 1),
		"Playwright": `{"cookies": [
			{"name": "sid", "value": "\"a b\"=", "domain": "wiki.example.org", "path": "/", "expires": -1, "httpOnly": true, "secure": true},
			{"name": "empty", "value": "", "domain": ".example.org", "path": "/docs", "expires": 4102444800}], "origins": [{}]}`,
		"extension": `[
			{"name": "sid", "value": "\"a b\"=", "domain": "wiki.example.org", "hostOnly": true, "httpOnly": true, "secure": true, "sameSite": null},
			{"name": "empty", "domain": "example.org", "hostOnly": false, "path": "/docs", "expirationDate": 4102444800, "sameSite": "unspecified"}]`,
	} {
		cookies, err := Read(strings.NewReader(file))
		if got := BySite(cookies)["example.org"]; err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %#v, %v", name, got, err)
		}
	}
}

func TestBadFilesAreExplainedWithoutTheirSecrets(t *testing.T) {
	for file, want := range map[string]string{
		"# Netscape HTTP Cookie File\n":                            "no cookie",
		netscape + "example.org\t/\ts3cret\n":                      "line 7 is not a cookie",
		"Cookie: sid=s3cret":                                       "looks like a header",
		"{\"cookies\": [\n{\"value\": s3cret}]}":                   "malformed on line 2",
		`[{"name": "sid", "expires": "s3cret"}]`:                   "wrong type",
		`{"cookies": [], "origins": [{"localStorage": "s3cret"}]}`: "localStorage",
		strings.Repeat(" ", maxFileBytes+1):                        "32 MiB",
	} {
		_, err := Read(strings.NewReader(file))
		if message := fmt.Sprint(err); !strings.Contains(message, want) || strings.Contains(message, "s3cret") {
			t.Errorf("want %q, got %s", want, message)
		}
	}
}

func TestJarSendsEachCookieWhereItBelongs(t *testing.T) {
	var jar Jar
	jar.Receive("https://wiki.example.co.uk/team/page", []string{
		"host=1; Path=/", "all=2; Domain=.Example.co.uk; Path=/", "folder=3", "tls=4; Secure; Path=/",
		"suffix=x; Domain=co.uk; Path=/", "sibling=x; Domain=shop.example.co.uk; Path=/", "foreign=x; Domain=other.example; Path=/",
		"past=x; Path=/; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "nameless",
	})
	jar.Receive("http://127.0.0.1:8000/", []string{"local=5; Secure; Domain=127.0.0.1"})
	for u, want := range map[jobs.URL]string{
		"https://wiki.example.co.uk/team/a":  "folder=3; host=1; all=2; tls=4",
		"http://wiki.example.co.uk/teamwork": "host=1; all=2",
		"https://a.wiki.example.co.uk/team":  "all=2",
		"https://shop.example.co.uk/":        "all=2",
		"https://badexample.co.uk/":          "",
		"https://other.example/":             "",
		"http://127.0.0.1:9000/":             "local=5",
	} {
		if got := sent(&jar, u); got != want {
			t.Errorf("%s gets %q, want %q", u, got, want)
		}
	}
}

func TestChangesOfTwoJarsMerge(t *testing.T) {
	const u = "https://example.org/"
	var first Jar
	first.Receive(u, []string{"sid=1", "theme=dark", "cart=9", "lang=de"})
	stored := first.Changes()

	plain, browser := NewJar(stored), NewJar(stored)
	plain.Receive(u, []string{"sid=2", "theme=; Max-Age=0", "lang=de"})
	browser.Replace([]jobs.Cookie{stored[0], stored[1], stored[3], {Name: "seen", Value: "1", Domain: "example.org", Path: "/"}})
	merged := Merge(Merge(stored, plain.Changes()...), browser.Changes()...)
	if got := sent(NewJar(merged), u); got != "sid=2; lang=de; seen=1" || len(plain.Changes()) != 2 {
		t.Errorf("got %q from %v and %v", got, plain.Changes(), browser.Changes())
	}
}

func TestJarIsBounded(t *testing.T) {
	const u = "https://example.org/"
	var jar Jar
	jar.Receive(u, []string{"sid=1"})
	for i := range maxCookies + 10 {
		jar.Receive(u, []string{fmt.Sprintf("c%d=; Max-Age=0", i)})
	}
	if got := sent(&jar, u); got != "sid=1" || len(jar.cookies) != maxCookies {
		t.Errorf("sends %q, and holds %d", got, len(jar.cookies))
	}
}
