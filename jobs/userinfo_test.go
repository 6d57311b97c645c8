package jobs

import "testing"

func TestHideUserinfo(t *testing.T) {
	for input, want := range map[string]string{
		"https://me:se@cret@example.org/a@b": "https://***@example.org/a@b",
		"ftp://token@example.org":            "ftp://***@example.org",
		"https://example.org/@me":            "https://example.org/@me",
		"example.org/?to=http://a@b":         "example.org/?to=http://a@b",
		"http://ada:se/cr#et@example.org/":   "http://***@example.org/",
		"ada:secret@example.org/a":           "***@example.org/a",
		"http://example.org:8080/@me":        "http://example.org:8080/@me",
		"mailto:me@example.org":              "mailto:me@example.org",
	} {
		if got := HideUserinfo(input); got != want {
			t.Errorf("%q is shown as %q, want %q", input, got, want)
		}
	}
}
