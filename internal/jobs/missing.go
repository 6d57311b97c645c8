package jobs

import "net/http"

// SaysMissing reports whether the origin has said that there is no such page, by its status or in words.
func (f *Failure) SaysMissing() bool {
	return f.Status == http.StatusNotFound || f.Status == http.StatusGone || f.Reason == ReasonSoft404
}
