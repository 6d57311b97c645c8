package jobs

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
)

const maxFields = 100

// Scraping names the values to take from each HTML page, beside its Markdown.
type Scraping struct {
	Fields []Field `json:"field"` // values to take from each page, for Job.Fields and Page.Fields
}

// Field is NAME=CSS for the text of the first match, or NAME=CSS@ATTR for its attribute. NAME[] takes every match.
type Field string

// FieldRule is a parsed Field.
type FieldRule struct {
	Name string
	// All takes every match, as a list.
	All      bool
	Selector cascadia.Matcher
	// Attribute is empty for an element's text.
	Attribute string
}

var (
	fieldName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_. -]{0,99}$`)
	// fieldAttribute leaves an @ that is escaped, or within [] or quotes, to the selector.
	fieldAttribute = regexp.MustCompile(`(?s)^(.*[^\\])@([\w:.-]+)$`)
)

// Rule parses f. Its error is an OptionError.
func (f Field) Rule() (rule FieldRule, err error) {
	name, selector, found := strings.Cut(string(f), "=")
	rule.Name, rule.All = strings.CutSuffix(strings.TrimSpace(name), "[]")
	if selector = strings.TrimSpace(selector); !found || selector == "" || !fieldName.MatchString(rule.Name) {
		return rule, BadOption("field", "takes NAME=CSS or NAME=CSS@ATTR, such as price=.price or 'images[]=img@src', not %.200q", f)
	}
	if match := fieldAttribute.FindStringSubmatch(selector); match != nil {
		selector, rule.Attribute = match[1], match[2]
	}
	if rule.Selector, err = cascadia.ParseGroup(selector); err != nil {
		return rule, BadOption("field", "%s: %.200q is not a CSS selector: %v", rule.Name, selector, err)
	}
	return rule, nil
}

// FieldRules parses the fields. Its error is an OptionError.
func (s Scraping) FieldRules() ([]FieldRule, error) {
	if len(s.Fields) > maxFields {
		return nil, BadOption("field", "may be given at most %d times", maxFields)
	}
	var rules []FieldRule
	for _, field := range s.Fields {
		rule, err := field.Rule()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(rules, func(other FieldRule) bool { return other.Name == rule.Name }) {
			return nil, BadOption("field", "names %s twice; to try two selectors, join them with a comma", rule.Name)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// FieldsDigest is equal for equal lists of fields, and zero for none.
func (s Scraping) FieldsDigest() int64 {
	if len(s.Fields) == 0 {
		return 0
	}
	hash := HashOf(fmt.Appendf(nil, "%q", s.Fields))
	return int64(binary.BigEndian.Uint64(hash[:])>>1) | 1
}

// NeedsHTML reports whether an origin's Markdown would not do, as where CSS selectors will read the response.
func (o *Options) NeedsHTML() bool {
	return o.HTMLOnly || o.Selector != "" || o.Drop != "" || o.Comments || len(o.Fields) > 0
}
