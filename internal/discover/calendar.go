package discover

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// calendarDepth is where dates begin to be judged. An archive's index reaches
	// any date in a few links; a calendar gets far from today only by a long chain.
	calendarDepth = 6
	yearsAhead    = 2
	// yearsBack holds for a URL that calls itself a calendar, and firstWebYear for any other.
	yearsBack    = 5
	firstWebYear = 1990
)

const (
	year     = `((?:19|20)\d\d)`
	month    = `(?:0[1-9]|1[0-2])`
	day      = `(?:0?[1-9]|[12]\d|3[01])`
	fileType = `(?:/|\.[a-z]{3,4})?`
)

var (
	calendarWord = regexp.MustCompile(`[ck]alend|(?:^|[^a-z])(?:i?cal|events?|agenda|schedule|booking|availability|termine|month|week|day)(?:[^a-z]|$)`)
	// datedURL has a date as the end of its path, or as a parameter. A post's title after the date rules it out.
	datedURL = regexp.MustCompile(`^[^?]*/` + year + `[-/](?:` + month + `|\d[-/]` + day + `)(?:[-/]` + day + `)?` + fileType + `(?:\?|$)` +
		`|=` + year + `-` + month + `(?:-` + day + `)?(?:[&t]|$)` +
		`|[?&](?:year|yr)=` + year + `(?:&|$)`)
	// datedCalendar has the looser forms, which elsewhere are as likely to be ids.
	datedCalendar = regexp.MustCompile(`^[^?]*[/_-]` + year + `(?:[-/_]?w?\d\d?){0,2}` + fileType + `(?:\?|$)` +
		`|(?:[?&](?:y|m|d|ym|[\w%-]*(?:date|day|week|month|year|start|from)[\w%-]*)=)(?:\d\d?(?:[-/.]|%2f)){0,2}` + year + `(?:\d\d){0,2}(?:\D|$)`)
	unixTime = regexp.MustCompile(`[?&](?:t|ts|time|timestamp|date|start)=(\d{10})(?:&|$)`)
)

// isFarDate reports whether u is the page of a day, month or year far from now.
func isFarDate(u jobs.URL, now time.Time) bool {
	target := u.Target()
	if !strings.ContainsAny(target, "12") {
		return false
	}
	target = strings.ToLower(target)
	found, earliest := firstNumber(datedURL, target), firstWebYear
	if calendarWord.MatchString(target) {
		earliest = now.Year() - yearsBack
		if found == 0 {
			found = firstNumber(datedCalendar, target)
		}
		if seconds := firstNumber(unixTime, target); found == 0 && seconds > 0 {
			found = time.Unix(int64(seconds), 0).UTC().Year()
		}
	}
	return found != 0 && (found < earliest || found > now.Year()+yearsAhead)
}

// firstNumber returns the group of re that matched, or 0.
func firstNumber(re *regexp.Regexp, s string) int {
	groups := re.FindStringSubmatch(s)
	if groups == nil {
		return 0
	}
	n, _ := strconv.Atoi(strings.Join(groups[1:], ""))
	return n
}
