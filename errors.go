package fetchmill

import (
	"encoding/json"
	"errors"

	"github.com/fetchmill/fetchmill/internal/backend"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search"
)

// Match these with [errors.Is].
var (
	// ErrNotFound says that there is no such batch or page.
	ErrNotFound = postgres.ErrNotFound
	// ErrCancelled says that a batch is cancelled and must be resumed first, or that the job of a Fetch was cancelled.
	ErrCancelled = errors.New("is cancelled")
	// ErrReserved says that a batch has the source [SourceCalls], and so cannot be changed or listed as pages.
	ErrReserved = errors.New("holds MCP calls and single fetches, which only their callers manage")
	// ErrNoWorker says that no worker has been running for three seconds.
	ErrNoWorker = backend.ErrNoWorker
	// ErrURLsLost says that JetStream lost URLs that it had accepted. Submit them to the same batch again, which skips the rest.
	ErrURLsLost = errors.New("JetStream lost some of the URLs")
	// ErrLongQuery refuses a search query of more than 10,000 bytes.
	ErrLongQuery = search.ErrLongQuery
	// ErrOlderSchema says that the database has no schema yet, or that of an earlier release. See [Config].Migrate.
	ErrOlderSchema = postgres.ErrOlderSchema
	// ErrNewerSchema says that a later release has migrated the database.
	ErrNewerSchema = postgres.ErrNewerSchema
)

// OptionError says that an option or an argument is invalid. Methods return a pointer to it. Its fields are:
//
//	Option  string // the name, as its flag has it, such as "max-bytes"
//	Problem string // the rest of the sentence, such as "must not be negative"
type OptionError = jobs.OptionError

// BatchError names the batch that an error is about. Methods return a pointer to it. Its fields are:
//
//	Batch string
//	Err   error // ErrNotFound, ErrCancelled or ErrReserved
type BatchError = jobs.BatchError

// Failure says why a job gave no page.
type Failure struct {
	Code ErrorCode `json:"error"`
	// Message is for people, and may change between releases.
	Message string `json:"message"`
	// Detail is the column detail of the view jobs: an object with keys such as status, rule, phase, reason and hint.
	Detail json.RawMessage `json:"detail"`
}

func (f *Failure) Error() string { return string(f.Code) + ": " + f.Message }

// ErrorCode is a string that names the kind of a [Failure]. It is the column error of the view jobs.
type ErrorCode = jobs.Code

// The error codes. docs/fetching.md says when each applies.
const (
	CodeBlockedURL             = jobs.BlockedURL
	CodeUpstreamRefused        = jobs.UpstreamRefused
	CodeUpstreamDown           = jobs.UpstreamDown
	CodeUpstreamStatus         = jobs.UpstreamStatus
	CodeUnsupportedContentType = jobs.UnsupportedContentType
	CodeNoContent              = jobs.NoContent
	CodeBrowserUnavailable     = jobs.BrowserUnavailable
	CodeTooLarge               = jobs.TooLarge
	CodeBudgetExhausted        = jobs.BudgetExhausted
	CodeInvalidArgument        = jobs.InvalidArgument
	CodeInternalError          = jobs.InternalError
)

// parseURL reads the argument with this name.
func parseURL(argument, input string) (URL, error) {
	u, failure := jobs.ParseURL(input)
	if failure != nil {
		return "", jobs.BadOption(argument, "is invalid: %s", failure.Message)
	}
	return u, nil
}

// parseSite returns the site of a domain, an IP address or a URL, and no site for "".
func parseSite(input string) (Site, error) {
	if input == "" {
		return "", nil
	}
	u, err := jobs.ParseHost(input)
	if err != nil {
		return "", jobs.BadOption("site", "must be a domain such as example.org")
	}
	return u.Site(), nil
}
