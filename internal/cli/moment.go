package cli

import (
	"fmt"
	"strings"
	"time"
)

// moment is a time as people and programs write it, in UTC unless it names an offset, or a length of time ago.
type moment struct{ time.Time }

func (m *moment) UnmarshalText(text []byte) error {
	input := strings.TrimSpace(string(text))
	if ago, ok := lengthOfTime(input); ok {
		m.Time = time.Now().Add(-ago)
		return nil
	}
	stamp := strings.Replace(strings.TrimSuffix(strings.ToUpper(input), " UTC"), " ", "T", 1)
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07", " Z0700"} {
			if at, err := time.Parse(time.DateOnly+clock+offset, stamp); err == nil {
				m.Time = at
				return nil
			}
		}
	}
	return fmt.Errorf("%q is neither a time, such as 2026-05-01 or 2026-05-01T09:30:00+02:00, nor an age, such as 90m, 24h or 7d", text)
}

// lengthOfTime is time.ParseDuration with days.
func lengthOfTime(text string) (time.Duration, bool) {
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		hours, err := time.ParseDuration(days + "h")
		return 24 * hours, err == nil && hours >= 0 && hours < 100_000*time.Hour
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}
