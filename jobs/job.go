// Package jobs has the types that the Go client, the workers and the tools of fetchmill share: options, URLs, pages, states and failures.
// It does no I/O.
//
// Package fetchmill has an alias for each type and constant that its API uses. Later releases keep those, with their fields and
// values, and [Options.Check]. All else here serves fetchmill itself, and may change.
package jobs

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ID identifies a job.
type ID int64

// VersionID identifies one distinct content of a URL.
type VersionID int64

// State is where a job stands: queued, running, and then done, failed or cancelled.
type State string

// The states of a job.
const (
	Queued    State = "queued"
	Running   State = "running"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Ended reports whether a job in this state will run no more.
func (s State) Ended() bool { return s == Done || s == Failed || s == Cancelled }

// Kind says what a job's URL is fetched for.
type Kind string

// The kinds of job.
const (
	// KindPage yields a page.
	KindPage Kind = "page"
	// KindListing is a sitemap, feed, llms.txt or site root, and yields only more jobs.
	KindListing Kind = "listing"
)

// MaxListingBytes is the size of the largest sitemap that its protocol allows. It holds for every kind of listing.
const MaxListingBytes = 50 << 20

// Change compares a check of a URL with what the same batch last saw.
type Change string

// The kinds of change.
const (
	New     Change = "new"
	Changed Change = "changed"
	Same    Change = "same"
	Gone    Change = "gone"
)

// DefaultBatch takes the URLs of NATS messages that name no batch.
const DefaultBatch = "default"

const maxBatchName = 200

// CheckBatchName says why name cannot name a batch.
func CheckBatchName(name string) error {
	if strings.TrimSpace(name) == "" || len(name) > maxBatchName ||
		!utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return BadOption("batch", "takes a name of 1 to %d bytes of printable text", maxBatchName)
	}
	return nil
}

// Entry is one URL as a user handed it in. It may well be invalid.
type Entry struct {
	// Input is the URL as it was typed.
	Input string `json:"url"`
	// Kind is empty for a page.
	Kind Kind `json:"kind,omitempty"`
	// Meta is the user's own JSON, carried to the jobs view untouched.
	Meta json.RawMessage `json:"meta,omitempty"`
}

// CleanText makes s fit for Postgres, which takes neither NUL nor invalid UTF-8.
func CleanText(s string) string {
	s = strings.ReplaceAll(s, "\x00", "")
	if utf8.ValidString(s) { // several times as fast as finding nothing to replace
		return s
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

// Event tells the world that a job is done or has failed.
type Event struct {
	State State
	JSON  []byte
}

// BatchID identifies a batch.
type BatchID int32

// Edition names one text of a version, for MCP callers. A version that is extracted again with another result gets a new one.
type Edition int64

// Version returns the version that has, or had, this text. The SQL function edition is its inverse.
func (e Edition) Version() VersionID { return VersionID(e & (1<<40 - 1)) }
