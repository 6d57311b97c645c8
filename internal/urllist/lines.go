package urllist

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/content/csv"
	"github.com/fetchmill/fetchmill/jobs"
)

// lineList has a URL or a JSON object on each line.
type lineList struct {
	src *csv.Source
	// header is the line above the URLs, if any, which joined files repeat.
	header string
	// key is where an object has its URL, if not under "url".
	key string
}

type object map[string]json.RawMessage

func isObject(text string) bool { return strings.HasPrefix(csv.Trim(text), "{") }

// newObjectList learns from the first object where the URL is.
func newObjectList(first []byte, column string) (*lineList, error) {
	var fields object
	if err := json.Unmarshal(first, &fields); err != nil {
		return nil, fmt.Errorf("JSON Lines needs one whole object on each line (jq -c writes that): %w", err)
	}
	keys := slices.Sorted(maps.Keys(fields))
	var values record
	for _, key := range keys {
		values.cells = append(values.cells, fields.text(key))
	}
	at, err := chooseColumn(keys, []record{values}, column)
	if err != nil {
		return nil, err
	}
	return &lineList{key: csv.Trim(keys[at])}, nil
}

// wrappedList returns the key under which the first object has an array of URLs, if it has no URL of its own.
// The object may span the lines, and go on beyond them.
func wrappedList(lines []csv.Line, column string) (key string, found bool) {
	var joined strings.Builder
	for _, l := range lines {
		joined.WriteString(csv.Trim(l.Text))
	}
	text := joined.String()
	decoder := json.NewDecoder(strings.NewReader(text))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		value := text[decoder.InputOffset():]
		var whole json.RawMessage
		if err = decoder.Decode(&whole); err == nil {
			value = string(whole)
		}
		switch value = strings.TrimLeft(value, ": \t"); {
		case strings.HasPrefix(value, "["):
			if !found && mentionsURL(value) {
				key, found = name, true
			}
		case isURLName(name), column != "" && strings.EqualFold(name, column), looksLikeURL(object{name: whole}.text(name)):
			return "", false
		}
	}
	return key, found
}

func (l *lineList) next() (Row, error) {
	for {
		next, err := l.src.Next()
		if err != nil {
			return Row{}, err
		}
		text := csv.Trim(next.Text)
		switch {
		case isRemark(text), text == `""`, strings.EqualFold(unwrap(text), l.header):
		case isObject(text):
			return lineRow(next.Number, l.objectEntry(text)), nil
		default:
			return lineRow(next.Number, lineEntry(text)), nil
		}
	}
}

// lineEntry ends the URL at a comment or a tab, which a URL parser would take for part of it.
func lineEntry(text string) jobs.Entry {
	text, _, _ = strings.Cut(text, " # ")
	input, rest, _ := strings.Cut(text, "\t")
	entry := jobs.Entry{Input: unwrap(csv.Trim(input))}
	if !isRemark(rest) {
		entry.Meta = marshalMeta(map[string]string{unnamed(1): jobs.CleanText(csv.Trim(rest))})
	}
	return entry
}

// objectEntry returns a line that is broken, or has no URL, whole: it is then reported as an invalid URL.
func (l *lineList) objectEntry(text string) jobs.Entry {
	var fields object
	if json.Unmarshal([]byte(text), &fields) != nil {
		return jobs.Entry{Input: text}
	}
	keys := slices.Sorted(maps.Keys(fields))
	at := indexFold(keys, cmp.Or(l.key, "url"))
	if at < 0 || fields.text(keys[at]) == "" {
		return jobs.Entry{Input: text}
	}
	input := fields.text(keys[at])
	delete(fields, keys[at])
	if meta, has := fields["meta"]; has && len(fields) == 1 { // the shape of a NATS message
		return jobs.Entry{Input: input, Meta: meta}
	}
	return jobs.Entry{Input: input, Meta: marshalMeta(fields)}
}

// text returns the string under key, or "" for any other value.
func (o object) text(key string) string {
	var s string
	if json.Unmarshal(o[key], &s) != nil {
		return ""
	}
	return csv.Trim(s)
}
