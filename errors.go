package fetchmill

import (
	"encoding/json"
	"errors"

	"github.com/fetchmill/fetchmill/internal/backend"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/jobs"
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

// Failure says why a job gave no page.
type Failure struct {
	Code ErrorCode `json:"error"`
	// Message is for people, and may change between releases.
	Message string `json:"message"`
	// Detail is the column detail of the view jobs: an object with keys such as status, rule, phase, reason and hint.
	Detail json.RawMessage `json:"detail"`
}

func (f *Failure) Error() string { return string(f.Code) + ": " + f.Message }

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
