package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/markdown"
	"github.com/fetchmill/fetchmill/jobs"
)

// writer makes the Markdown of one document.
type writer struct {
	*Document

	out strings.Builder
	// room is what is left of the bytes that may be written. Looking at a value takes one too.
	room    int
	partial jobs.PartialReason
}

func (w *writer) isFull() bool { return w.room <= 0 }

func (w *writer) write(text string) {
	if !w.isFull() {
		w.room -= len(text)
		w.out.WriteString(text)
	}
}

// block starts a paragraph, unless text is empty.
func (w *writer) block(text string) {
	if text != "" {
		w.write("\n" + text + "\n")
	}
}

func (w *writer) heading(level int, text string) {
	w.block(strings.Repeat("#", level) + " " + plain(text))
}

// open resolves a reference, and notes one that cannot be followed.
func (w *writer) open(v *value) *value {
	w.room--
	if v = w.resolve(v); v.textOf("$ref") != "" {
		w.partial = jobs.PartialUnreadParts
	}
	return v
}

func (w *writer) document() {
	info := w.root.get("info")
	w.heading(1, cmp.Or(w.Title(), "API"))
	if version := info.textOf("version"); version != "" {
		w.block("Version " + plain(version))
	}
	w.block(plain(info.textOf("summary")))
	w.description(info, 1)
	w.contacts(info)
	w.servers()
	w.security()
	w.tags()
	w.schemas()
}

// description writes a value's own Markdown, below a heading of this level.
func (w *writer) description(v *value, level int) {
	if w.isFull() {
		return
	}
	w.block(nested(v.textOf("description"), level))
	if docs := v.get("externalDocs"); docs != nil {
		w.block(plain(cmp.Or(docs.textOf("description"), "See also") + ": " + docs.textOf("url")))
	}
}

func (w *writer) contacts(info *value) {
	contact, license := info.get("contact"), info.get("license")
	for _, line := range [][]string{
		{"Contact:", contact.textOf("name"), contact.textOf("email"), contact.textOf("url")},
		{"License:", license.textOf("name"), license.textOf("url")},
		{"Terms of service:", info.textOf("termsOfService")},
	} {
		if rest := oneLine(strings.Join(line[1:], " ")); rest != "" {
			w.block(line[0] + " " + plain(rest))
		}
	}
}

func (w *writer) servers() {
	if base := w.root.textOf("host") + w.root.textOf("basePath"); base != "" {
		if schemes := w.root.get("schemes").list(); len(schemes) > 0 && w.root.textOf("host") != "" {
			base = schemes[0].text + "://" + base
		}
		w.block("Server: " + code(base))
	}
	for _, server := range w.root.get("servers").list() {
		w.block(strings.TrimSpace("Server: " + code(server.textOf("url")) + " " + oneLine(server.textOf("description"))))
	}
}

func (w *writer) security() {
	schemes := cmp.Or(w.root.get("components").get("securitySchemes"), w.root.get("securityDefinitions"))
	if schemes == nil || len(schemes.keys) == 0 {
		return
	}
	w.heading(2, "Authentication")
	w.write("\n")
	for name, scheme := range schemes.entries() {
		scheme = w.open(scheme)
		facts := []string{plain(scheme.textOf("type")), plain(scheme.textOf("scheme")), plain(scheme.textOf("in")), code(scheme.textOf("name"))}
		w.item(0, code(name), facts, scheme.textOf("description"))
		flows := []*value{scheme}
		for _, flow := range scheme.get("flows").entries() {
			flows = append(flows, flow)
		}
		for _, flow := range flows {
			for _, key := range []string{"authorizationUrl", "tokenUrl", "openIdConnectUrl"} {
				if address := flow.textOf(key); address != "" {
					w.item(1, key, nil, code(address))
				}
			}
			for scope, meaning := range flow.get("scopes").entries() {
				w.item(1, code(scope), []string{"scope"}, meaning.text)
			}
		}
	}
}

// tags writes each operation once, under its first tag. Tags come in the order of their declaration, and then of their use.
func (w *writer) tags() {
	var names []string
	declared, operations := map[string]*value{}, map[string][]operation{}
	for _, tag := range w.root.get("tags").list() {
		if name := tag.textOf("name"); declared[name] == nil {
			names, declared[name] = append(names, name), tag
		}
	}
	for _, o := range w.operations() {
		name := "Operations"
		if tags := o.get("tags").list(); len(tags) > 0 {
			name = strings.TrimSpace(tags[0].text)
		}
		if declared[name] == nil && operations[name] == nil {
			names = append(names, name)
		}
		operations[name] = append(operations[name], o)
	}
	for _, name := range names {
		w.heading(2, cmp.Or(declared[name].textOf("x-displayName"), name))
		w.description(declared[name], 2)
		for _, o := range operations[name] {
			w.operation(o, 3)
		}
	}
}

func (w *writer) operation(o operation, level int) {
	if w.isFull() {
		return
	}
	title := o.method + " " + o.path
	if summary := cmp.Or(o.textOf("summary"), o.item.textOf("summary")); summary != "" {
		title += ": " + summary
	}
	w.heading(level, title)
	if elsewhere := w.open(o.value).textOf("$ref"); elsewhere != "" {
		w.block("See " + code(elsewhere) + ".")
	}
	if o.isSet("deprecated") {
		w.block("Deprecated.")
	}
	w.description(o.item, level)
	w.description(o.value, level)
	if id := o.textOf("operationId"); id != "" {
		w.block("Operation ID: " + code(id))
	}
	w.requirements(cmp.Or(o.get("security"), w.root.get("security")))
	w.parameters(o)
	if body := w.open(o.get("requestBody")); body != nil {
		w.block("Request body:")
		w.write("\n")
		w.message("Body", body)
	}
	if responses := o.get("responses"); responses != nil {
		w.block("Responses:")
		w.write("\n")
		for status, response := range responses.entries() {
			if !strings.HasPrefix(status, "x-") {
				w.message(code(status), w.open(response))
			}
		}
	}
	for _, sample := range cmp.Or(o.get("x-codeSamples"), o.get("x-code-samples")).list() {
		w.block(fenced(sample.textOf("lang"), sample.textOf("source")))
	}
	w.callbacks(o, level)
}

func (w *writer) callbacks(o operation, level int) {
	const deepest = 4
	for _, callback := range o.get("callbacks").entries() {
		if level >= deepest || w.isFull() {
			return
		}
		for _, inner := range w.operationsIn(w.open(callback)) {
			inner.method = "Callback " + inner.method
			w.operation(inner, level+1)
		}
	}
}

func (w *writer) requirements(security *value) {
	var choices []string
	for _, requirement := range security.list() {
		var parts []string
		for name, scopes := range requirement.entries() {
			parts = append(parts, strings.TrimSpace(code(name)+" "+w.codes(scopes.list())))
			if w.room -= len(name) + 1; w.isFull() {
				return
			}
		}
		choices = append(choices, cmp.Or(strings.Join(parts, " and "), "none"))
	}
	if len(choices) > 0 {
		w.block("Authentication: " + strings.Join(choices, " or "))
	}
}

// parameters lets an operation's own override those of its path.
func (w *writer) parameters(o operation) {
	all := slices.Concat(o.item.get("parameters").list(), o.get("parameters").list())
	if len(all) == 0 {
		return
	}
	last := map[string]int{}
	key := func(p *value) string { return p.textOf("in") + " " + p.textOf("name") + p.textOf("$ref") }
	for i := range all {
		all[i] = w.open(all[i])
		last[key(all[i])] = i
	}
	w.block("Parameters:")
	w.write("\n")
	for i, p := range all {
		if last[key(p)] == i {
			w.parameter(0, p.textOf("name"), p.textOf("in"), p)
		}
	}
}

// parameter also writes a header. In OpenAPI 2, most are their own schema.
func (w *writer) parameter(depth int, name, place string, p *value) {
	facts := []string{plain(place), flag(p, "required")}
	schema := p.get("schema")
	for _, media := range p.get("content").entries() {
		schema = cmp.Or(schema, media.get("schema"))
	}
	if schema == nil {
		w.field(depth, code(name), facts, "", p)
		return
	}
	w.field(depth, code(name), append(facts, flag(p, "deprecated")), p.textOf("description"), schema)
	w.examples(depth+1, p)
}

// message writes a request's body or a response.
func (w *writer) message(name string, m *value) {
	w.item(0, name, []string{flag(m, "required"), code(m.textOf("$ref"))}, m.textOf("description"))
	for header, definition := range m.get("headers").entries() {
		w.parameter(1, header, "header", w.open(definition))
	}
	if schema := m.get("schema"); schema != nil {
		w.field(1, "Body", nil, "", schema)
	}
	for mediaType, example := range m.get("examples").entries() {
		w.item(1, "Example", []string{code(mediaType)}, w.literal(example))
	}
	for mediaType, media := range m.get("content").entries() {
		w.field(1, code(mediaType), nil, "", media.get("schema"))
		w.examples(2, media)
	}
}

func (w *writer) examples(depth int, owner *value) {
	if example := owner.get("example"); example != nil {
		w.item(depth, "Example", nil, w.literal(example))
	}
	for name, example := range owner.get("examples").entries() {
		example = w.open(example)
		about := []string{plain(cmp.Or(example.textOf("summary"), name))}
		w.item(depth, "Example", about, example.textOf("description")+" "+w.literal(example.get("value")))
	}
}

// item writes one line of a list, and the rest of its text below it.
func (w *writer) item(depth int, name string, facts []string, text string) {
	const belowAll = 5
	if w.isFull() {
		return
	}
	indent, line := strings.Repeat("  ", depth), name
	if facts = slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }); len(facts) > 0 {
		line += " (" + strings.Join(facts, ", ") + ")"
	}
	switch text = nested(strings.TrimSpace(text), belowAll); {
	case strings.HasPrefix(text, "```"), strings.HasPrefix(text, "|"), strings.HasPrefix(text, "#"), strings.HasPrefix(text, "- "):
		line += ":\n" + text
	case text != "":
		line += ": " + text
	}
	w.write(indent + "- " + strings.ReplaceAll(line, "\n", "\n"+indent+"  ") + "\n")
}

func flag(v *value, name string) string {
	if v.isSet(name) {
		return name
	}
	return ""
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func plain(text string) string { return markdown.EscapeLines(oneLine(text)) }

func code(text string) string {
	if text = oneLine(text); text == "" {
		return ""
	}
	if ticks := markdown.FenceFor(text, 1); ticks != "`" {
		return ticks + " " + text + " " + ticks
	}
	return "`" + text + "`"
}

func fenced(language, source string) string {
	fence := markdown.FenceFor(source, len("```"))
	return fence + strings.Join(words(language), "") + "\n" + source + "\n" + fence
}

// nested moves the headings of a description below level, and closes a listing that it leaves open.
func nested(description string, level int) string {
	const deepest = 6
	lines, fence := strings.Split(strings.ReplaceAll(description, "\r\n", "\n"), "\n"), ""
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		title := strings.TrimLeft(line, "#")
		switch {
		case fence != "":
			if strings.HasPrefix(trimmed, fence) {
				fence = ""
			}
		case strings.HasPrefix(trimmed, "```"), strings.HasPrefix(trimmed, "~~~"):
			if rest := strings.TrimLeft(trimmed, trimmed[:1]); !strings.Contains(rest, "`") {
				fence = trimmed[:len(trimmed)-len(rest)]
			}
		case title != line && strings.HasPrefix(title, " "):
			lines[i] = strings.Repeat("#", min(deepest, level+len(line)-len(title))) + title
		}
	}
	if fence != "" {
		lines = append(lines, fence)
	}
	return strings.Join(lines, "\n")
}
