package cli

import (
	"testing"
	"time"
)

func TestMomentReadsTimesAsTheyAreWritten(t *testing.T) {
	for input, want := range map[string]string{
		"2026-05-01":                    "2026-05-01T00:00:00Z",
		"2026-05-01 09:30":              "2026-05-01T09:30:00Z",
		"2026-05-01t09:30z":             "2026-05-01T09:30:00Z",
		"2026-05-01T09:30:00.25+02:00":  "2026-05-01T07:30:00.25Z",
		"2026-05-01 09:30:00.123456+02": "2026-05-01T07:30:00.123456Z",
		"2026-05-01 09:30:00 -0130":     "2026-05-01T11:00:00Z",
		"2026-05-01 09:30:00 UTC":       "2026-05-01T09:30:00Z",
	} {
		var m timeFlag
		if err := m.UnmarshalText([]byte(input)); err != nil || m.UTC().Format(time.RFC3339Nano) != want {
			t.Errorf("%q is read as %v, %v, want %s", input, m, err, want)
		}
	}
	var m timeFlag
	if err := m.UnmarshalText([]byte("7d")); err != nil || time.Since(m.Time).Round(time.Hour) != 7*24*time.Hour {
		t.Errorf("7d is read as %v, %v", m, err)
	}
	for _, input := range []string{"", "01/02/2026", "-1h", "1714555800", "999999d"} {
		if m.UnmarshalText([]byte(input)) == nil {
			t.Errorf("%q is read as %v", input, m)
		}
	}
}

func TestDurationFlagsTakeDays(t *testing.T) {
	var flags root
	parser, err := newParser(&flags)
	if err != nil {
		t.Fatal(err)
	}
	_, err = parser.Parse([]string{"enqueue", "--max-age", "7d", "--retry-wait", "0"})
	if got := flags.Enqueue.Options.Fetching; err != nil || got.MaxAge != 7*24*time.Hour || got.RetryWait != 0 || got.Timeout != 25*time.Second {
		t.Errorf("got %+v, %v", got, err)
	}
}
