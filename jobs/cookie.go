package jobs

import (
	"cmp"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// SigningIn lets a batch fetch as a signed-in visitor.
type SigningIn struct {
	Cookies []Cookie `json:"cookies"` // see fetchmill.ReadCookies; a batch keeps those of its sites, and those that the sites set
	SignIn  *SignIn  `json:"sign-in"` // run in the browser for a batch's cookies, and again when its session ends
	// SignedInIf is a CSS selector of what a page has only while the session holds. By default that is a sign-out link.
	SignedInIf string `json:"signed-in-if"`
}

// Cookie is one cookie, in the JSON of Playwright's storage state. It prints without its value.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain begins with a dot if subdomains get the cookie too.
	Domain string `json:"domain"`
	// Path is "/" if it is empty.
	Path string `json:"path,omitempty"`
	// Expires is in Unix seconds. A cookie with zero or less lasts as long as its batch.
	Expires  float64 `json:"expires,omitempty"`
	HTTPOnly bool    `json:"httpOnly,omitempty"`
	Secure   bool    `json:"secure,omitempty"`
	// SameSite is Strict, Lax, None or empty. Only the browser heeds it.
	SameSite string `json:"sameSite,omitempty"`
}

func (c Cookie) String() string { return c.Name + "=[hidden]" }

// Sendable reports whether the name and value can stand in a Cookie header as one pair.
func (c Cookie) Sendable() bool {
	pair := c.Name + c.Value
	return !strings.Contains(c.Name, "=") && !strings.Contains(pair, ";") && httpguts.ValidHeaderFieldValue(pair)
}

func (s SigningIn) check() error {
	for i, cookie := range s.Cookies {
		if strings.Trim(cookie.Domain, ". ") == "" {
			return BadOption("cookies", "has no domain for cookie number %d", i+1)
		}
		if !cookie.Sendable() {
			return BadOption("cookies", "has a semicolon or a control character in cookie number %d", i+1)
		}
	}
	return cmp.Or(s.SignIn.check(), checkSelector("signed-in-if", s.SignedInIf))
}

// StopReason says why a run was stopped, to protect the corpus. It is the column stopped of the view batches.
type StopReason string

// StopSignedOut says that the batch's session has ended.
const StopSignedOut StopReason = "signed_out"
