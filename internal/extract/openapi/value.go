package openapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxNesting is how deep a document may nest.
const maxNesting = 200

var errTooDeep = errors.New("the document nests too deep")

type kind uint8

const (
	text kind = iota
	// literal is a number, a boolean or null.
	literal
	object
	array
)

// value is a JSON or YAML value that keeps the order of its keys. A nil one is empty, in every method.
type value struct {
	kind  kind
	text  string
	keys  []string
	items []*value
	// index is set for an object with many keys.
	index map[string]int
}

func (v *value) add(key string, item *value) {
	const many = 16
	v.keys, v.items = append(v.keys, key), append(v.items, item)
	if v.index == nil && len(v.keys) > many {
		v.index = map[string]int{}
		for i, earlier := range slices.Backward(v.keys) {
			v.index[earlier] = i
		}
	} else if _, repeated := v.index[key]; v.index != nil && !repeated {
		v.index[key] = len(v.keys) - 1
	}
}

func (v *value) get(key string) *value {
	if v == nil {
		return nil
	}
	i, found := v.index[key]
	if v.index == nil {
		i = slices.Index(v.keys, key)
		found = i >= 0
	}
	if !found {
		return nil
	}
	return v.items[i]
}

func (v *value) scalar() string {
	if v == nil {
		return ""
	}
	return v.text
}

func (v *value) textOf(key string) string { return strings.TrimSpace(v.get(key).scalar()) }

func (v *value) isSet(key string) bool { return v.textOf(key) == "true" }

func (v *value) list() []*value {
	if v == nil || v.kind != array {
		return nil
	}
	return v.items
}

func (v *value) entries() iter.Seq2[string, *value] {
	return func(yield func(string, *value) bool) {
		for i := 0; v != nil && i < len(v.keys); i++ {
			if !yield(v.keys[i], v.items[i]) {
				return
			}
		}
	}
}

// writeJSON writes v on one line, and stops soon after out has most bytes.
func (v *value) writeJSON(out *bytes.Buffer, most int) {
	switch v.kind {
	case text:
		writeString(out, v.text)
	case literal:
		out.WriteString(v.text)
	default:
		brackets := map[kind]string{object: "{}", array: "[]"}[v.kind]
		out.WriteByte(brackets[0])
		for i, item := range v.items {
			if i > 0 {
				out.WriteString(", ")
			}
			if out.Len() > most {
				out.WriteString("…")
				break
			}
			if v.kind == object {
				writeString(out, v.keys[i])
				out.WriteString(": ")
			}
			item.writeJSON(out, most)
		}
		out.WriteByte(brackets[1])
	}
}

func writeString(out *bytes.Buffer, s string) {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string, into memory
	out.Truncate(out.Len() - 1)
}

func decode(source []byte) (*value, error) {
	if json.Valid(source) { // YAML's parser is much slower, and refuses some of JSON's escapes
		decoder := json.NewDecoder(bytes.NewReader(source))
		decoder.UseNumber()
		return fromJSON(decoder, 0)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(source, &document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return anchors{}.fromYAML(document.Content[0], 0)
}

func fromJSON(decoder *json.Decoder, depth int) (*value, error) {
	token, err := decoder.Token()
	if err != nil || depth > maxNesting {
		return nil, errors.Join(err, errTooDeep)
	}
	switch token := token.(type) {
	case string:
		return &value{text: token}, nil
	case nil:
		return &value{kind: literal, text: "null"}, nil
	case json.Delim:
		v := &value{kind: array}
		if token == '{' {
			v.kind = object
		}
		for decoder.More() {
			item, err := fromJSON(decoder, depth+1)
			if err != nil {
				return nil, err
			}
			v.items = append(v.items, item)
		}
		_, err = decoder.Token()
		return v.paired(), err
	default:
		return &value{kind: literal, text: fmt.Sprint(token)}, nil
	}
}

// paired turns an object whose items are keys and values in turn into one with keys.
func (v *value) paired() *value {
	if v.kind != object {
		return v
	}
	pairs := &value{kind: object}
	for pair := range slices.Chunk(v.items, 2) {
		pairs.add(pair[0].text, pair[1])
	}
	return pairs
}

// anchors holds the values that aliases share, so that none is copied. One that is not yet whole cannot be aliased.
type anchors map[*yaml.Node]*value

func (a anchors) fromYAML(node *yaml.Node, depth int) (*value, error) {
	if depth > maxNesting {
		return nil, errTooDeep
	}
	v := &value{text: node.Value}
	switch {
	case node.Kind == yaml.AliasNode && a[node.Alias] != nil:
		return a[node.Alias], nil
	case node.Kind == yaml.MappingNode:
		v.kind = object
	case node.Kind == yaml.SequenceNode:
		v.kind = array
	case slices.Contains([]string{"!!int", "!!float", "!!bool", "!!null"}, node.ShortTag()):
		v.kind = literal
	}
	for _, child := range node.Content {
		item, err := a.fromYAML(child, depth+1)
		if err != nil {
			return nil, err
		}
		v.items = append(v.items, item)
	}
	v = v.paired()
	v.merge()
	if node.Anchor != "" {
		a[node] = v
	}
	return v, nil
}

// merge applies YAML's "<<" key.
func (v *value) merge() {
	const mostKeys = 200 // or a small file could ask for any number of copies
	merged := v.get("<<")
	if merged == nil {
		return
	}
	own := *v
	*v = value{kind: object}
	for key, item := range own.entries() {
		if key != "<<" {
			v.add(key, item)
		}
	}
	for _, source := range append([]*value{merged}, merged.list()...) {
		for key, item := range source.entries() {
			if len(v.keys) >= len(own.keys)+mostKeys {
				return
			}
			if v.get(key) == nil {
				v.add(key, item)
			}
		}
	}
}
