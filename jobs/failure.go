package jobs

import (
	"fmt"
	"net/http"
	"time"
)

// Code names why a job yielded no content. It is the error column of the views.
type Code string

// The codes of a failure.
const (
	BlockedURL             Code = "blocked_url"
	UpstreamRefused        Code = "upstream_refused"
	UpstreamDown           Code = "upstream_down"
	UpstreamStatus         Code = "upstream_status"
	UnsupportedContentType Code = "unsupported_content_type"
	NoContent              Code = "no_content"
	BrowserUnavailable     Code = "browser_unavailable"
	TooLarge               Code = "too_large"
	BudgetExhausted        Code = "budget_exhausted"
	InvalidArgument        Code = "invalid_argument"
	// InternalError is our own fault: the page made a worker panic or die, or could not be stored.
	InternalError Code = "internal_error"
)

// Codes lists them all.
var Codes = []Code{
	BlockedURL, UpstreamRefused, UpstreamDown, UpstreamStatus, UnsupportedContentType, NoContent,
	BrowserUnavailable, TooLarge, BudgetExhausted, InvalidArgument, InternalError,
}

// Rule names what refused a URL before any connection.
type Rule string

// The rules behind BlockedURL.
const (
	RuleInvalidURL       Rule = "invalid_url"
	RuleScheme           Rule = "scheme"
	RuleUserinfo         Rule = "userinfo"
	RulePort             Rule = "port"
	RulePrivateAddress   Rule = "private_address"
	RuleDenylistedHost   Rule = "denylisted_host"
	RuleDNSPrivate       Rule = "dns_private"
	RuleTooManyRedirects Rule = "too_many_redirects"
	RuleInvalidRedirect  Rule = "invalid_redirect"
	RuleRobots           Rule = "robots"
	RuleDeleted          Rule = "deleted"
	RuleSignOut          Rule = "sign_out"
	RuleAction           Rule = "action"
)

// Phase names the step at which a fetch broke.
type Phase string

// The phases behind UpstreamDown.
const (
	PhaseDNS     Phase = "dns"
	PhaseConnect Phase = "connect"
	PhaseTLS     Phase = "tls"
	PhaseTimeout Phase = "timeout"
	PhaseStatus  Phase = "status"
	PhaseBody    Phase = "body"
)

// Reason refines a code. Packages that find a reason of their own declare it there.
type Reason string

// The reasons that the contract names, besides http_<status>.
const (
	ReasonBotWall          Reason = "bot_wall"
	ReasonLoginRequired    Reason = "login_required"
	ReasonPermissionDenied Reason = "permission_denied"
	ReasonSignedOut        Reason = "signed_out"
	ReasonSoft404          Reason = "soft_404"
	ReasonIncomplete       Reason = "incomplete"
	ReasonNXDomain         Reason = "nxdomain"
	ReasonTemporary        Reason = "temporary"
)

// BudgetName names the budget that an MCP call ran out of.
type BudgetName string

// The budgets behind BudgetExhausted.
const (
	HostMinute BudgetName = "host_minute"
	HostDay    BudgetName = "host_day"
	GlobalHour BudgetName = "global_hour"
)

// Detail is the detail column of a failed job. Only Message is always set.
type Detail struct {
	Message string `json:"message"`
	Rule    Rule   `json:"rule,omitempty"`
	// Hop counts the redirects before the refused URL: 0 is the job's own.
	Hop         *int       `json:"hop,omitempty"`
	Status      int        `json:"status,omitempty"`
	Phase       Phase      `json:"phase,omitempty"`
	Reason      Reason     `json:"reason,omitempty"`
	BodySummary string     `json:"body_summary,omitempty"`
	Hint        string     `json:"hint,omitempty"`
	ContentType string     `json:"content_type,omitempty"`
	BytesRead   *int64     `json:"bytes_read,omitempty"`
	BytesTotal  *int64     `json:"bytes_total,omitempty"`
	Budget      BudgetName `json:"budget,omitempty"`
	RetryAfterS int        `json:"retry_after_s,omitempty"`
	// Inferred says that the job failed on what another job's request showed.
	Inferred bool `json:"inferred,omitempty"`
}

// Failure is the outcome of a job that yields no content.
type Failure struct {
	Code Code
	Detail

	// RetryAfter is the origin's Retry-After on a 429 or 503, else zero.
	RetryAfter time.Duration
}

// Fail returns a failure with a message for people.
func Fail(code Code, format string, args ...any) *Failure {
	return &Failure{Code: code, Detail: Detail{Message: fmt.Sprintf(format, args...)}}
}

// Blocked returns a BlockedURL failure at hop 0; whoever follows redirects moves it with AtHop.
func Blocked(rule Rule, format string, args ...any) *Failure {
	f := Fail(BlockedURL, format, args...)
	f.Rule = rule
	return f.AtHop(0)
}

// Down returns an UpstreamDown failure.
func Down(phase Phase, format string, args ...any) *Failure {
	f := Fail(UpstreamDown, format, args...)
	f.Phase = phase
	return f
}

// AtHop returns a copy of f that names the hop.
func (f *Failure) AtHop(hop int) *Failure {
	moved := *f
	moved.Hop = &hop
	return &moved
}

func (f *Failure) Error() string { return f.Message }

// SiteDown reports whether the site could not be reached or answered with a server error. A refusal or a Retry-After does not count.
func (f *Failure) SiteDown() bool { return f.Code == UpstreamDown && f.RetryAfter == 0 }

// Retryable reports whether the fault may clear by itself, so that a retry is worth its request.
func (f *Failure) Retryable() bool {
	if f.Code == UpstreamDown {
		return f.Reason != ReasonNXDomain
	}
	return f.Reason == ReasonIncomplete || f.Status == http.StatusTooManyRequests || f.Status == http.StatusRequestTimeout
}
