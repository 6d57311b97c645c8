package firecrawl

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/andybalholm/cascadia"
)

// format is a form in which a page is wanted.
type format string

const (
	asMarkdown   format = "markdown"
	asLinks      format = "links"
	asHTML       format = "html"
	asRawHTML    format = "rawHtml"
	asImages     format = "images"
	asAttributes format = "attributes"
	asChanges    format = "changeTracking"
	asScreenshot format = "screenshot"
)

var allFormats = []format{asMarkdown, asLinks, asHTML, asRawHTML, asImages, asAttributes, asChanges, asScreenshot}

const maxAttributeQueries = 100

// formats are those of one request, with their settings. A job stores them as JSON.
type formats struct {
	Names      []format         `json:"names"`
	Attributes []attributeQuery `json:"attributes,omitempty"`
	Tracking   tracking         `json:"tracking,omitzero"`
}

func (f formats) has(name format) bool { return slices.Contains(f.Names, name) }

// needSource reports whether any is read from the page's HTML.
func (f formats) needSource() bool { return f.has(asRawHTML) || f.has(asImages) || f.has(asAttributes) }

// cover reports whether an answer in these formats has all that the others ask for.
func (f formats) cover(others formats) bool {
	lacks := slices.ContainsFunc(others.Names, func(name format) bool { return !f.has(name) })
	return !lacks && (others.Attributes == nil || slices.Equal(f.Attributes, others.Attributes)) &&
		(!others.has(asChanges) || f.Tracking == others.Tracking)
}

// formatList is formats as a request has them: a list of names, or of objects with a type.
type formatList struct {
	formats
	screenshot *screenshot
}

func (f *formatList) UnmarshalJSON(data []byte) error {
	var list []json.RawMessage
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	for _, item := range list {
		var given struct{ Type format }
		if json.Unmarshal(item, &given.Type) == nil {
			item = json.RawMessage(`{}`)
		} else if err := json.Unmarshal(item, &given); err != nil {
			return err
		}
		if err := f.add(given.Type, item); err != nil {
			return err
		}
	}
	return nil
}

func (f *formatList) add(name format, settings json.RawMessage) (err error) {
	if !slices.Contains(allFormats, name) {
		return badRequest("fetchmill does not support the format %.100q; it has %s", name, allFormats)
	}
	f.Names = append(f.Names, name)
	known := members{"type": new(format)}
	switch name {
	case asAttributes:
		return cmp.Or(known.with(members{"selectors": &f.Attributes}).decode(settings), f.checkAttributes())
	case asChanges:
		return known.with(members{"modes": &f.Tracking.Diff, "tag": &f.Tracking.Tag}).decode(settings)
	case asScreenshot:
		f.screenshot, err = screenshotOf(settings)
		return err
	default:
		return known.decode(settings)
	}
}

func (f formats) checkAttributes() error {
	if len(f.Attributes) == 0 || len(f.Attributes) > maxAttributeQueries {
		return badRequest("the format attributes needs from 1 to %d selectors", maxAttributeQueries)
	}
	for _, query := range f.Attributes {
		_, err := cascadia.ParseGroup(query.Selector)
		if query.Attribute == "" {
			err = errors.New("it names no attribute")
		}
		if err != nil {
			return badRequest("selectors has %.200q: %v", query.Selector, err)
		}
	}
	return nil
}
