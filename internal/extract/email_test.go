package extract_test

import (
	"encoding/hex"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestObfuscatedEmailIsRevealed(t *testing.T) {
	encoded := []byte("\x00miller@example.org")
	for i := range encoded {
		encoded[i] ^= 0x37
	}
	hidden := `data-cfemail="` + hex.EncodeToString(encoded) + `">[email protected]`
	for _, test := range []struct{ name, page, want string }{
		{"in prose", `<p>Ask <a href="/cdn-cgi/l/email-protection" ` + hidden + `</a>.`, "Ask miller@example.org."},
		{"in code", `<pre>ssh <a href="/cdn-cgi/l/email-protection" ` + hidden + `</a></pre>`, "```\nssh miller@example.org\n```"},
		{"as a link", `<a href="/cdn-cgi/l/email-protection#` + hex.EncodeToString(encoded) + `"><span ` + hidden + `</span></a>`, "[miller@example.org](mailto:miller@example.org)"},
		{"not encoded", `<span data-cfemail="zz">ask us</span>`, "ask us"},
		{"only mentioned", `<p>It shows [email protected].`, `It shows \[email protected\].`},
	} {
		doc, err := extract.Parse([]byte(test.page), "https://example.org/")
		if err != nil {
			t.Fatal(err)
		}
		got, err := doc.Content(jobs.Extraction{Extractor: jobs.ExtractFull})
		if err != nil || got.Markdown != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got.Markdown, err, test.want)
		}
	}
}
