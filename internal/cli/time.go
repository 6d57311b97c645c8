package cli

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

// timeFlag is a time as people and programs write it, in UTC unless it names an offset, or a length of time ago.
type timeFlag struct{ time.Time }

func (f *timeFlag) UnmarshalText(text []byte) error {
	input := strings.TrimSpace(string(text))
	if ago, ok := parseDuration(input); ok {
		f.Time = time.Now().Add(-ago)
		return nil
	}
	stamp := strings.Replace(strings.TrimSuffix(strings.ToUpper(input), " UTC"), " ", "T", 1)
	for _, clock := range []string{"T15:04:05", "T15:04", ""} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07", " Z0700"} {
			if at, err := time.Parse(time.DateOnly+clock+offset, stamp); err == nil {
				f.Time = at
				return nil
			}
		}
	}
	return fmt.Errorf("%q is neither a time, such as 2026-05-01 or 2026-05-01T09:30:00+02:00, nor an age, such as 90m, 24h or 7d", text)
}

// decodeDuration gives every flag that takes a length of time the same units.
func decodeDuration(decoding *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := decoding.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	length, ok := parseDuration(text)
	if !ok {
		return fmt.Errorf("%q is not a length of time such as 30s, 10m, 12h or 7d", text)
	}
	target.SetInt(int64(length))
	return nil
}

// parseDuration is time.ParseDuration with days.
func parseDuration(text string) (time.Duration, bool) {
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		hours, err := time.ParseDuration(days + "h")
		return 24 * hours, err == nil && hours >= 0 && hours < 100_000*time.Hour
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length >= 0
}
