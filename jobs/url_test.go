package jobs

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestParseURL(t *testing.T) {
	for _, tc := range []struct {
		input string
		want  URL
		site  Site
		rule  Rule
	}{
		{input: " HTTP://Example.ORG:80/a/../b#top ", want: "http://example.org/b", site: "example.org"},
		{input: "example.org/a", want: "https://example.org/a", site: "example.org"},
		{input: "localhost:3000", want: "https://localhost:3000/", site: "localhost"},
		{input: "https://a.b.co.uk./100%", want: "https://a.b.co.uk./100%", site: "b.co.uk"},
		{input: "https://me.github.io/#/api", want: "https://me.github.io/#/api", site: "me.github.io"},
		{input: "https://a_b.example/i.php?/t/7/&b=1&a=2", want: "https://a_b.example/i.php?/t/7/&b=1&a=2", site: "a_b.example"},
		{input: "https://bücher.example/ä", want: "https://xn--bcher-kva.example/%C3%A4", site: "xn--bcher-kva.example"},
		{input: "http://0x7f.1:81/", want: "http://127.0.0.1:81/", site: "127.0.0.1"},
		{input: "http://[::ffff:127.0.0.2]/", want: "http://[::ffff:7f00:2]/", site: "127.0.0.2"},
		{input: "not a url", rule: RuleInvalidURL},
		{input: "word", rule: RuleInvalidURL},
		{input: "", rule: RuleInvalidURL},
		{input: "http://", rule: RuleInvalidURL},
		{input: "https://example.org/" + strings.Repeat("a", MaxURLLength), rule: RuleInvalidURL},
		{input: "https://" + strings.Repeat("a.", 2000) + "example/", rule: RuleInvalidURL},
		{input: "file:///etc/passwd", rule: RuleScheme},
		{input: "mailto:a@example.org", rule: RuleScheme},
		{input: "https://me:secret@example.org/", rule: RuleUserinfo},
	} {
		got, failure := ParseURL(tc.input)
		switch {
		case tc.rule != "" && (failure == nil || failure.Rule != tc.rule):
			t.Errorf("ParseURL(%.60q) = %q, %v; want rule %s", tc.input, got, failure, tc.rule)
		case tc.rule == "" && (got != tc.want || got.Site() != tc.site):
			t.Errorf("ParseURL(%q) = %q on %q, %v; want %q on %q", tc.input, got, got.Site(), failure, tc.want, tc.site)
		}
	}
}

func TestURLParts(t *testing.T) {
	u := URL("https://[::1]:8443/a/b?c=/d#/route")
	got := []string{u.Origin(), u.Host(), string(u.HostPort()), u.Target(), u.Path()}
	if want := "https://[::1]:8443 ::1 [::1]:8443 /a/b?c=/d /a/b"; strings.Join(got, " ") != want {
		t.Errorf("parts are %q, want %q", got, want)
	}
	if port := URL("https://example.org/").Port(); port != 443 {
		t.Errorf("default port is %d", port)
	}
}

func checkShortcut(t *testing.T, ref string) {
	t.Helper()
	for _, base := range []URL{"", "https://example.org/a/b.html?q=/x#/route"} {
		if quick, ok := base.resolvePlain(ref); ok {
			if want, failure := base.resolveAny(ref); quick != want {
				t.Fatalf("%q in %q: the shortcut gives %q, the parser %q, %v", ref, base, quick, want, failure)
			}
		}
	}
}

func TestShortcutAgreesWithParser(t *testing.T) {
	starts := []string{"", "/", "http://", "https://a.example", "http://127.0.0.1"}
	pieces := strings.Fields(`/ / // . .. %2e %2E % ? # #/ #! : :80 :443 :81 :081 @ a b-c B 0x1 1 xn--a - _ ~ ' \ é ; = &`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var ref strings.Builder
		ref.WriteString(starts[random.IntN(len(starts))])
		for range random.IntN(6) {
			ref.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkShortcut(t, ref.String())
	}
}

func FuzzResolve(f *testing.F) {
	f.Add("https://a.example:81/b/c?d#e")
	f.Add("../guide.html")
	f.Fuzz(checkShortcut)
}

func TestParseHost(t *testing.T) {
	for input, want := range map[string]Site{
		" Docs.Example.org ":        "example.org",
		"http://docs.example.org/a": "example.org",
		"intranet":                  "intranet",
		"intranet:8080":             "intranet",
		"127.0.0.2":                 "127.0.0.2",
		"::1":                       "::1",
		"[::1]:8080":                "::1",
		"::ffff:127.0.0.2":          "127.0.0.2",
		"two words":                 "",
		"ftp://example.org/":        "",
	} {
		if u, err := ParseHost(input); (err != nil) != (want == "") || err == nil && u.Site() != want {
			t.Errorf("ParseHost(%q) = %q, %v; want the site %q", input, u, err, want)
		}
	}
}
