package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * 60 * 60
	// lastDay is 31 December 9999.
	lastDay = 2_958_465
)

func (s *section) isTime() bool { return s.has(clock) && !s.isNumber() || s.has(elapsed) }

// isNumber is true of a code such as 0.0 m, whose unit some programs leave without quotes.
func (s *section) isNumber() bool {
	return s.has(digit) && s.index(digit) < s.index(clock) || s.has(general)
}

func (s *section) showsDay() bool {
	for i, t := range s.tokens {
		if t.kind == clock && !strings.ContainsAny(t.text, "hs") && !s.isMinute(i) {
			return s.isTime()
		}
	}
	return false
}

// isMinute reports whether a token is an m that follows hours or stands beside seconds.
func (s *section) isMinute(at int) bool {
	neighbour := func(step int) byte {
		for i := at + step; i >= 0 && i < len(s.tokens); i += step {
			if t := s.tokens[i]; t.kind == clock || t.kind == elapsed {
				return t.text[0]
			}
		}
		return 0
	}
	text := s.tokens[at].text
	return (text == "m" || text == "mm") && (neighbour(-1) == 'h' || neighbour(-1) == 's' || neighbour(1) == 's')
}

// needsCountry reports whether the date has an era, or the name of a month or a day in another language.
func (s *section) needsCountry() bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool {
		isName := strings.HasPrefix(t.text, "mmm") || strings.HasPrefix(t.text, "ddd")
		return t.kind == clock && (strings.ContainsAny(t.text, "egba") || isName && s.foreign)
	})
}

var (
	plainDate   = &sectionsOf(isoDate)[0]
	plainTime   = &sectionsOf("hh:mm:ss")[0]
	plainMoment = &sectionsOf(isoDate + " hh:mm:ss")[0]
)

func (s *section) time(value float64, from1904 bool) string {
	switch {
	case math.Abs(value) > lastDay, s.showsDay() && (value < 0 || value == 0 && !from1904):
		return Format{}.Number(strconv.FormatFloat(value, 'g', -1, 64), false)
	case value < 0:
		return "-" + s.time(-value, from1904)
	case value < 1 && s.showsDay() && !from1904: // there is no day 0
		return plainTime.time(value, from1904)
	case s.needsCountry() && slices.ContainsFunc(s.tokens, func(t token) bool { return t.kind == clock && t.text[0] == 'h' }):
		return plainMoment.time(value, from1904)
	case s.needsCountry():
		return plainDate.time(value, from1904)
	}
	ticksPerSecond := int64(math.Pow10(min(count(s.tokens, digit), 3)))
	ticks := int64(math.Round(value * day * float64(ticksPerSecond)))
	seconds := ticks / ticksPerSecond
	moment := time.Unix(epoch(seconds/day, from1904).Unix()+seconds, 0).UTC()
	split := strconv.FormatInt(ticksPerSecond+ticks%ticksPerSecond, 10)[1:]
	var text strings.Builder
	for i, t := range s.tokens {
		switch {
		case t.kind == elapsed:
			fmt.Fprintf(&text, "%0*d", len(t.text), seconds/secondsIn[t.text[0]])
		case t.kind == clock:
			text.WriteString(s.clockPart(i, moment))
		case t.kind == meridiem:
			text.WriteString(strings.ToUpper(strings.Split(t.text, "/")[moment.Hour()/12]))
		case t.kind == digit && split != "":
			text.WriteByte(split[0])
			split = split[1:]
		default:
			text.WriteString(t.text)
		}
	}
	return text.String()
}

var secondsIn = map[byte]int64{'h': 3600, 'm': 60, 's': 1}

// epoch returns day 0. Spreadsheets count a 29 February 1900 that never was.
func epoch(days int64, from1904 bool) time.Time {
	const leapDay = 60
	switch {
	case from1904:
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < leapDay:
		return time.Date(1899, 12, 31, 0, 0, 0, 0, time.UTC)
	default:
		return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	}
}

// layouts has, for each letter, what one of it stands for, two of it, and so on.
var layouts = map[byte][]string{
	'y': {"06", "06", "2006"}, 'm': {"1", "01", "Jan", "January"}, 'd': {"2", "02", "Mon", "Monday"}, 'h': {"3", "03"}, 's': {"5", "05"},
}

func (s *section) clockPart(at int, moment time.Time) string {
	switch code := s.tokens[at].text; {
	case s.isMinute(at):
		return fmt.Sprintf("%0*d", len(code), moment.Minute())
	case code[0] == 'h' && !s.has(meridiem):
		return fmt.Sprintf("%0*d", min(len(code), 2), moment.Hour())
	case code == "mmmmm":
		return moment.Month().String()[:1]
	case layouts[code[0]] == nil:
		return code
	default:
		return moment.Format(layouts[code[0]][min(len(code), len(layouts[code[0]]))-1])
	}
}
