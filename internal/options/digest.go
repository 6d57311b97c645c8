package options

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Digest is equal for equal values of some options, and hides them. It is zero if all have their defaults,
// so a stored digest outlives the arrival of a new option.
type Digest int64

// Way is how a job asks for a page. Jobs whose ways differ may get different pages from an origin that has not changed.
type Way struct {
	// Request stands for what an origin can tell callers apart by, such as the agent and the locale.
	Request Digest `json:"request,omitzero"`
	// Browser stands for whether and how the browser runs.
	Browser Digest `json:"browser,omitzero"`
	// Scans stands for how a document's scanned pages are read.
	Scans Digest `json:"scans,omitzero"`
	// HTMLOnly says that the job does not take the Markdown that an origin offers.
	HTMLOnly bool `json:"html_only,omitzero"`
}

// WayOf returns the way of a batch's jobs, or of a call.
func WayOf(o *jobs.Options, call fetch.Call) Way {
	way := Way{
		Request:  digestOf(nonDefault(o, onRequest)),
		Browser:  digestOf(append(nonDefault(o, onBrowser), waitOf(call)...)),
		HTMLOnly: o.NeedsHTML() || o.Crawl,
	}
	if o.Scans != jobs.Defaults().Scans {
		way.Scans = digestOf([]string{encode(reflect.ValueOf(o.Scans))})
	}
	return way
}

// ReuseScope is equal for jobs that would get the same response, and would be allowed to. It is zero if theirs must not be shared.
func ReuseScope(o *jobs.Options, call fetch.Call) int64 {
	if o.Private() {
		return 0
	}
	asked := fmt.Sprint(o.NeedsHTML(), call.Verbatim, call.RangeFrom)
	return int64(digestOf(slices.Concat([]string{asked}, waitOf(call), nonDefault(o, onAccess, onRequest, onBrowser))))
}

func waitOf(call fetch.Call) []string {
	if call.Wait == (fetch.Wait{}) {
		return nil
	}
	return []string{encode(reflect.ValueOf(call.Wait))}
}

// nonDefault returns name=value for each option with one of the effects that differs from its default.
func nonDefault(o *jobs.Options, effects ...effect) (settings []string) {
	defaults := jobs.Defaults()
	for _, field := range fields {
		if !slices.Contains(effects, classes[nameOf(field)].effect) {
			continue
		}
		if value := encode(valueOf(o, field)); value != encode(valueOf(&defaults, field)) {
			settings = append(settings, string(nameOf(field))+"="+value)
		}
	}
	slices.Sort(settings)
	return settings
}

// encode writes an empty list as it does a missing one.
func encode(value reflect.Value) string {
	if value.Kind() == reflect.Slice && value.Len() == 0 {
		return "null"
	}
	encoded, _ := json.Marshal(value.Interface()) // options are plain data
	return string(encoded)
}

func digestOf(settings []string) Digest {
	if len(settings) == 0 {
		return 0
	}
	hash := jobs.HashOf(fmt.Appendf(nil, "%q", settings))
	return Digest(binary.BigEndian.Uint64(hash[:])>>1) | 1
}
