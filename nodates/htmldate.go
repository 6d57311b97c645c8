// Package htmldate keeps go-trafilatura's date search out of the program, by declaring only the names that it refers to.
//
// fetchmill reads dates itself and never runs that search. Linked in, its parser compiles the
// patterns of some 200 languages at every start, for 0.2 s and 60 MB.
package htmldate

import "time"

// Options would tune the search.
type Options struct {
	URL                                  string
	UseOriginalDate, SkipExtensiveSearch bool
}

// Result would be its answer.
type Result struct {
	DateTime time.Time
	HasTime  bool
}

// IsZero reports whether there is no date.
func (r Result) IsZero() bool { return r.DateTime.IsZero() }

// FromDocument panics, since go-trafilatura would take an error for a page with no date.
func FromDocument[Node any](Node, Options) (Result, error) {
	panic("go-trafilatura's date search is not in this build: use GOWORK=off")
}
