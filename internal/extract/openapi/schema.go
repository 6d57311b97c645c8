package openapi

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

const (
	// maxDepth is how deep the fields of a schema with no name are written.
	maxDepth = 12
	// maxExample is about the most bytes of one example.
	maxExample = 4 << 10
)

var (
	compositions = []struct{ key, label string }{{"allOf", "All of"}, {"oneOf", "One of"}, {"anyOf", "Any of"}}
	constraints  = strings.Fields(`default const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern
		minItems maxItems example`)
)

// schemas writes the named ones, to which all else refers by name.
func (w *writer) schemas() {
	named := cmp.Or(w.root.get("components").get("schemas"), w.root.get("definitions"))
	if named == nil || len(named.keys) == 0 {
		return
	}
	w.heading(2, "Schemas")
	for name, schema := range named.entries() {
		w.heading(3, name)
		w.description(schema, 3)
		if facts := w.facts(schema); !slices.Equal(facts, []string{"object"}) {
			w.block(strings.Join(facts, ", "))
		}
		w.write("\n")
		w.members(0, schema)
	}
}

// nameOf returns the name by which a schema is referred to, or "" if it is to be written in place.
func (w *writer) nameOf(schema *value) string {
	ref := schema.textOf("$ref")
	for _, section := range []string{"#/components/schemas/", "#/definitions/"} {
		if name, found := strings.CutPrefix(ref, section); found && !strings.Contains(name, "/") {
			return pointerPart(name)
		}
	}
	return w.open(schema).textOf("$ref")
}

// field writes something that has a schema as an item, with its own fields below it.
func (w *writer) field(depth int, name string, facts []string, description string, schema *value) {
	if w.isFull() {
		return
	}
	if w.nameOf(schema) == "" {
		schema = w.open(schema)
	}
	description = cmp.Or(description, schema.textOf("description"), schema.get("items").textOf("description"), plain(schema.textOf("title")))
	w.item(depth, name, append(facts, w.facts(schema)...), description)
	w.members(depth+1, schema)
}

func (w *writer) members(depth int, schema *value) {
	schema, _ = w.element(schema)
	if depth > maxDepth || schema == nil {
		return
	}
	required := map[string]string{}
	for _, name := range schema.get("required").list() {
		required[name.text] = "required"
		w.room--
	}
	for name, property := range schema.get("properties").entries() {
		w.field(depth, code(name), []string{required[name]}, "", property)
	}
	if others := schema.get("additionalProperties"); others != nil && len(others.keys) > 0 {
		w.field(depth, "Any other field", nil, "", others)
	}
	for _, composition := range compositions {
		for _, part := range schema.get(composition.key).list() {
			w.field(depth, composition.label, nil, "", part)
		}
	}
}

// element returns what an array holds, however deep, and the words for the arrays around it.
func (w *writer) element(schema *value) (inner *value, arrays string) {
	for i := 0; schema.get("items") != nil && i < maxDepth; i++ {
		if schema, arrays = schema.get("items"), arrays+"array of "; w.nameOf(schema) == "" {
			schema = w.open(schema)
		}
	}
	return schema, arrays
}

// facts are a schema's type and constraints.
func (w *writer) facts(schema *value) []string {
	inner, arrays := w.element(schema)
	kinds := []string{inner.textOf("type")}
	for _, each := range inner.get("type").list() {
		kinds = append(kinds, each.text)
	}
	kind := cmp.Or(code(w.nameOf(inner)), plain(strings.TrimPrefix(strings.Join(kinds, " or "), " or ")))
	facts := []string{strings.TrimSuffix(arrays+kind, " of "), plain(inner.textOf("format"))}
	for _, name := range []string{"nullable", "readOnly", "writeOnly", "uniqueItems", "deprecated"} {
		facts = append(facts, flag(schema, name))
	}
	if values := inner.get("enum").list(); len(values) > 0 {
		facts = append(facts, "one of "+w.codes(values))
	}
	for _, name := range constraints {
		if limit := schema.get(name); limit != nil {
			facts = append(facts, name+" "+w.literal(limit))
		}
	}
	if examples := schema.get("examples").list(); len(examples) > 0 {
		facts = append(facts, "examples "+w.codes(examples))
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

func (w *writer) codes(values []*value) string {
	var spans []string
	for i := 0; i < len(values) && !w.isFull(); i++ {
		spans = append(spans, w.literal(values[i]))
	}
	return strings.Join(spans, " ")
}

// literal returns a value as a code span.
func (w *writer) literal(v *value) string {
	if v == nil || w.isFull() {
		return ""
	}
	written := v.text
	if v.kind != text || written == "" {
		var out bytes.Buffer
		v.writeJSON(&out, maxExample)
		written = out.String()
	}
	w.room -= len(written) + 1
	return code(written)
}
