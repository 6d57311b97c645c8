package jobs

import (
	"net/http"
	"slices"
)

// MissingStatuses are those with which an origin says that it has no such page, or may not serve it.
var MissingStatuses = []int{http.StatusNotFound, http.StatusGone, http.StatusUnavailableForLegalReasons}

// SaysMissing reports whether the origin has said, by its status or in words, that the page is not there, so that a stored one is gone.
func (f *Failure) SaysMissing() bool {
	return slices.Contains(MissingStatuses, f.Status) || f.Reason == ReasonSoft404
}
