package corpus_test

import (
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/storetest"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestOnHost(t *testing.T) {
	db := storetest.Open(t).DB.Reads
	for _, test := range []struct {
		host, url string
		want      bool
	}{
		{"example.org", "https://docs.example.org/a", true},
		{"example.org:8080", "http://example.org/a:b//[", true},
		{"docs.example.org", "https://example.org/a", false},
		{"example.org", "https://myexample.org/a", false},
		{"example.org", "https://example.org.example/", false},
		{"xn--mhle-0ra.example", "https://xn--mhle-0ra.example./", true},
		{"[::1]", "http://[::1]:8080/", true},
		{"[::1]", "http://[::2]:8080/", false},
	} {
		var got bool
		if err := db.QueryRow(t.Context(), `SELECT fetchmill.is_on_host($1, $2)`, test.url, test.host).Scan(&got); err != nil || got != test.want {
			t.Errorf("%s on %s: %t, %v", test.url, test.host, got, err)
		}
	}
}
