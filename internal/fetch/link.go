package fetch

import "github.com/fetchmill/fetchmill/jobs"

// Link is an http or https link in a page.
type Link struct {
	URL jobs.URL
	// Text has its white space collapsed to single spaces.
	Text  string
	Marks LinkMarks `json:",omitempty"`
}

// LinkMarks is what a page's markup says of a link. Versions store the number, so a mark keeps its bit.
type LinkMarks uint16

// The marks of a link.
const (
	// LinkNoFollow is rel=nofollow.
	LinkNoFollow LinkMarks = 1 << iota
	// LinkNext is rel=next.
	LinkNext
	// LinkSubmits asks for confirmation, or has a script send another method than GET.
	LinkSubmits
	// LinkControl looks like a button, or stands in a toolbar.
	LinkControl
	// LinkReference stands in a sentence, or names code.
	LinkReference
)

// unanimousMarks hold only if each of a page's links to a URL has them. For the others, one is enough.
const unanimousMarks = LinkNoFollow

// Has reports whether any of the marks is set.
func (m LinkMarks) Has(marks LinkMarks) bool { return m&marks != 0 }

// Merge returns the marks of a URL that a page links to twice.
func (m LinkMarks) Merge(other LinkMarks) LinkMarks {
	return (m|other)&^unanimousMarks | m&other
}
