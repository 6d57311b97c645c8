package office

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
)

// relation leads from one part of an Office Open XML file to another, or to a URL.
type relation struct {
	id string
	// kind is the last segment of the relation's type, such as "styles".
	kind      string
	part, url string
}

// relations are those of one part.
type relations struct {
	byID map[string]relation
	// byKind has the first of each kind.
	byKind map[string]relation
}

func (a *archive) relationsOf(part string) relations {
	all := relations{byID: map[string]relation{}, byKind: map[string]relation{}}
	folder, name := path.Split(part)
	for e := range a.xml(folder + "_rels/" + name + ".rels").all("Relationship") {
		r := relation{id: e.attr("Id"), kind: path.Base(e.attr("Type"))}
		if e.attr("TargetMode") == "External" {
			r.url = e.attr("Target")
		} else {
			r.part = resolve(part, e.attr("Target"))
			a.related = append(a.related, r)
		}
		all.byID[r.id], all.byKind[r.kind] = r, cmp.Or(all.byKind[r.kind], r)
	}
	return all
}

// of returns the relation that an element refers to.
func (r relations) of(e *element) relation { return r.byID[e.relationID()] }

// mainPart returns the name of the document, presentation or workbook, or "" if the file is not Office Open XML.
func (a *archive) mainPart() string { return a.relationsOf("").byKind["officeDocument"].part }

// coreProperties returns a document that has only its metadata.
func (a *archive) coreProperties() doctree.Document {
	core := a.xml(cmp.Or(a.relationsOf("").byKind["core-properties"].part, "docProps/core.xml"))
	return doctree.Document{
		Title: core.child("title").content(), Author: core.child("creator").content(),
		Lang: core.child("language").content(), Created: parseDate(core.child("created").content()),
	}
}

// parseDate reads ISO 8601 down to any precision. A time with no zone counts as UTC.
func parseDate(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", time.DateOnly, "2006-01", "2006"} {
		// Programs write the year 101, 1601 or 1900 for a date that is not known.
		if date, err := time.Parse(layout, strings.TrimSpace(text)); err == nil && date.Year() > 1900 {
			return date
		}
	}
	return time.Time{}
}

// chosen returns the one branch of an AlternateContent that is read. The others repeat it for older programs.
func chosen(alternatives *element) *element {
	branch := cmp.Or(alternatives.child("Choice"), alternatives.child("Fallback"))
	for other := range alternatives.elements() {
		other.settled = other != branch
	}
	return branch
}
