package cookies

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fetchmill/fetchmill/jobs"
)

// maxFileBytes is some ten times all the cookies of a well-used browser.
const maxFileBytes = 32 << 20

// Read takes a Netscape cookie file, Playwright's storage state, or the JSON array that browser extensions write.
// Its errors never repeat what the file holds.
func Read(file io.Reader) (cookies []jobs.Cookie, err error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	switch start := bytes.TrimSpace(text); {
	case err != nil:
		return nil, err
	case len(text) > maxFileBytes:
		return nil, errors.New("it is larger than 32 MiB, which no cookie file is")
	case jsonStart.Match(start):
		cookies, err = readJSON(start)
	default:
		cookies, err = readNetscape(string(text))
	}
	if err == nil && len(cookies) == 0 {
		err = errors.New("it holds no cookie")
	}
	return cookies, err
}

// jsonStart leaves out a line that begins with an IPv6 address in brackets.
var jsonStart = regexp.MustCompile(`^(?:\{|\[\s*[{\]])`)

func readNetscape(text string) (cookies []jobs.Cookie, err error) {
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line, isHTTPOnly := strings.CutPrefix(strings.TrimSpace(line), "#HttpOnly_")
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		cookie, ok := parseLine(line)
		if !ok {
			return nil, badLine(i+1, line)
		}
		cookie.HTTPOnly = isHTTPOnly
		cookies = append(cookies, cookie)
	}
	return cookies, nil
}

var spaces = regexp.MustCompile(` +`)

// parseLine also takes the spaces that tabs become when a file is pasted.
func parseLine(line string) (cookie jobs.Cookie, ok bool) {
	const columns = 7
	fields := strings.Split(line, "\t")
	if len(fields) == 1 {
		fields = spaces.Split(line, columns)
	}
	if len(fields) == columns-1 {
		fields = append(fields, "") // an empty value, whose tab is trimmed
	}
	if len(fields) != columns {
		return cookie, false
	}
	for i := range fields {
		fields[i] = strings.TrimSpace(fields[i])
	}
	hasSubdomains, badFlag := strconv.ParseBool(fields[1])
	secure, badSecure := strconv.ParseBool(fields[3])
	expires, badExpiry := strconv.ParseFloat(cmp.Or(fields[4], "0"), 64) // Python leaves that of a session cookie empty
	cookie = jobs.Cookie{
		Domain: fileDomain(fields[0], hasSubdomains), Path: fields[2], Secure: secure, Expires: expires, Name: fields[5], Value: fields[6],
	}
	return cookie, cmp.Or(badFlag, badSecure, badExpiry) == nil && !math.IsNaN(expires) && !math.IsInf(expires, 0)
}

func badLine(number int, line string) error {
	if strings.Contains(line, "=") && !strings.Contains(line, "\t") && !strings.Contains(line, "FALSE") {
		return fmt.Errorf("line %d looks like a header, which names no domain; send that as the header 'Cookie: …'", number)
	}
	return fmt.Errorf("line %d is not a cookie: a Netscape cookie file has the domain, TRUE or FALSE, the path, TRUE or FALSE, "+
		"the expiry in seconds, the name and the value, with tabs between them", number)
}

// fileDomain returns the domain as a Cookie has it. It drops the suffix that Python gives to localhost.
func fileDomain(domain string, hasSubdomains bool) string {
	if domain == "localhost.local" {
		return "localhost"
	}
	if hasSubdomains && !strings.HasPrefix(domain, ".") {
		return "." + domain
	}
	return domain
}

// jsonCookie adds to Playwright's keys those of browser extensions and of WebDriver.
type jsonCookie struct {
	jobs.Cookie
	ExpirationDate float64 `json:"expirationDate"`
	Expiry         float64 `json:"expiry"`
	HostOnly       *bool   `json:"hostOnly"`
}

var jsonSameSite = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None", "no_restriction": "None"}

func readJSON(text []byte) (cookies []jobs.Cookie, err error) {
	var state struct {
		Cookies []jsonCookie      `json:"cookies"`
		Origins []json.RawMessage `json:"origins"`
	}
	if text[0] == '[' {
		err = json.Unmarshal(text, &state.Cookies)
	} else {
		err = json.Unmarshal(text, &state)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("its JSON is malformed on line %d", 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("its JSON has the wrong type of value at %q; see Playwright's storage state",
			strings.Replace(mismatch.Field, "Cookie.", "", 1))
	}
	if len(state.Cookies) == 0 && len(state.Origins) > 0 {
		return nil, errors.New("it holds only localStorage, which is not read; send such a token as a header, or use a browser profile")
	}
	for _, given := range state.Cookies {
		cookie := given.Cookie
		cookie.Name = strings.TrimSpace(cookie.Name)
		cookie.Domain = fileDomain(cookie.Domain, given.HostOnly != nil && !*given.HostOnly)
		cookie.Expires = max(0, cmp.Or(cookie.Expires, given.ExpirationDate, given.Expiry))
		cookie.SameSite = jsonSameSite[strings.ToLower(cookie.SameSite)]
		cookies = append(cookies, cookie)
	}
	return cookies, err
}
