package meta

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// maxNodeBytes is how much JSON-LD a page keeps. A script that would pass it is left out whole.
	maxNodeBytes = 1 << 20
	maxNodeDepth = 64
	// maxDigits is the longest number that stays one.
	maxDigits = 100
)

type jsonObject = map[string]any

// linkedNodes gathers the objects of a page's JSON-LD, in a form that Postgres takes as jsonb.
type linkedNodes struct {
	nodes []jsonObject
	bytes int
}

// read adds the objects of a script, up to its first error.
func (l *linkedNodes) read(script string) {
	if l.bytes+len(script) > maxNodeBytes {
		return
	}
	l.bytes += len(script)
	if _, inner, found := strings.Cut(script[:min(len(script), 100)], "<![CDATA["); found {
		script = script[min(len(script), 100)-len(inner):]
	}
	data := []byte(script[max(strings.IndexAny(script, "[{"), 0):])
	for i, c := range data {
		data[i] = max(c, ' ') // templates leave raw line breaks in strings
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for {
		var value any
		if decoder.Decode(&value) != nil {
			return
		}
		if value, ok := storable(value, maxNodeDepth); ok {
			l.add(value)
		}
	}
}

// add unrolls lists and @graph. The object round a graph stays only if it has a type of its own.
func (l *linkedNodes) add(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			l.add(item)
		}
	case jsonObject:
		graph, hasGraph := value["@graph"]
		if delete(value, "@graph"); len(value) > 0 && (!hasGraph || value["@type"] != nil) {
			l.nodes = append(l.nodes, value)
		}
		l.add(graph)
	}
}

// storable drops NUL from text, and makes text of a number that jsonb would refuse or spell out at great length.
// It fails for a value that nests deeper than depth.
func storable(value any, depth int) (_ any, ok bool) {
	switch value := value.(type) {
	case string:
		return jobs.CleanText(value), true
	case json.Number:
		exponent := strings.IndexAny(string(value), "eE")
		if len(value) > maxDigits || exponent >= 0 && len(value)-exponent > len("e+9") {
			return string(value), true
		}
	case []any:
		for i := range value {
			if value[i], ok = storable(value[i], depth-1); !ok {
				return nil, false
			}
		}
	case jsonObject:
		for key, member := range value {
			if value[key], ok = storable(member, depth-1); !ok {
				return nil, false
			}
			if strings.Contains(key, "\x00") {
				delete(value, key)
			}
		}
	}
	return value, depth >= 0
}
