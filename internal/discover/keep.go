package discover

import (
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

var sortNames = wordSet("sort sortby sort_by order orderby order_by")

// Needs returns the least novelty for which the page that the lead has brought at u is stored, or zero if it always is.
// A page with only known sentences may yet be a real one, as a day's high and low are, so only a sort order needs new text.
func (l Lead) Needs(u jobs.URL) Novelty {
	sorts := func(param string) bool { return sortNames[strings.ToLower(nameOf(param))] && !isNumber(valueOf(param)) }
	switch params := paramsOf(u); {
	case l.IsSure():
		return 0
	case slices.ContainsFunc(params, sorts):
		return Unindexed
	case l.Kind() >= LeadView && len(params) > 0:
		return Echo
	default:
		return 0
	}
}
