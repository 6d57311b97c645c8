// Package openapi writes an OpenAPI 2 or 3 document, in JSON or YAML, as Markdown with a heading for each operation.
package openapi

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/jobs"
)

// Document is a parsed OpenAPI document.
type Document struct {
	root *value
	size int
}

// versionField finds the field that every such document has.
var versionField = regexp.MustCompile(`^(?:openapi|swagger)["']?\s*:\s*["']?[23]`)

// Parse returns nil unless source, in UTF-8, is a whole OpenAPI document. It is quick to refuse other text.
func Parse(source []byte) *Document {
	if !hasVersion(source, "openapi") && !hasVersion(source, "swagger") {
		return nil
	}
	root, err := decode(bytes.TrimPrefix(source, []byte("\ufeff")))
	hasContent := root.get("paths") != nil || root.get("webhooks") != nil || root.get("components") != nil
	if err != nil || !hasContent || root.textOf("openapi")+root.textOf("swagger") == "" {
		return nil
	}
	return &Document{root, len(source)}
}

func hasVersion(source []byte, field string) bool {
	const longest = 40
	for at := bytes.Index(source, []byte(field)); at >= 0; at = bytes.Index(source, []byte(field)) {
		if versionField.Match(source[at:min(len(source), at+longest)]) {
			return true
		}
		source = source[at+len(field):]
	}
	return false
}

// Title returns the name of the API.
func (d *Document) Title() string { return oneLine(d.root.get("info").textOf("title")) }

// IsShownBy reports whether a page with this visible text is a view of the whole document.
// A guide that loads it for one example is not, nor is the page of one operation.
func (d *Document) IsShownBy(pageText string) bool {
	const opening = 5
	page := " " + strings.Join(words(pageText), " ") + " "
	shows := func(part []string) bool {
		return len(part) > 0 && strings.Contains(page, " "+strings.Join(part, " ")+" ")
	}

	firstLine, _, _ := strings.Cut(d.root.get("info").textOf("description"), "\n")
	firstLine, _, _ = strings.Cut(firstLine, "](")
	description := words(htmlTag.ReplaceAllString(firstLine, " "))
	if shows(words(d.Title())) && (len(description) == 0 || shows(description[:min(len(description), opening)])) {
		return true
	}
	// A menu names operations by their summaries, so only the paths show that the operations themselves are here.
	const sample = 50
	operations := d.operations()
	operations = operations[:min(len(operations), sample)]
	asked := len(operations)
	shown := len(slices.DeleteFunc(operations, func(o operation) bool { return !strings.Contains(pageText, o.path) }))
	return shown > 1 && 2*shown > asked
}

var htmlTag = regexp.MustCompile(`<[^<>]*>`)

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Markdown returns the document's text, and what that lacks, if anything.
func (d *Document) Markdown() (string, jobs.PartialReason) {
	// References and aliases repeat parts, so the text may be longer than the file, but only so much.
	const growth, least = 8, 1 << 20
	w := writer{Document: d, room: max(least, growth*d.size)}
	w.document()
	if w.isFull() {
		w.partial = jobs.PartialCut
	}
	return strings.TrimSpace(w.out.String()) + "\n", w.partial
}

// operation is one method of one path or webhook.
type operation struct {
	method, path string
	*value
	// item is the path's, which may hold parameters for all its methods.
	item *value
}

var methods = strings.Fields(`get put post delete options head patch trace query`)

// maxOperations is many times what the largest public APIs have.
const maxOperations = 100_000

func (d *Document) operations() []operation {
	return slices.Concat(d.operationsIn(d.root.get("paths")), d.operationsIn(d.root.get("webhooks")), d.operationsIn(d.root.get("x-webhooks")))
}

func (d *Document) operationsIn(paths *value) (found []operation) {
	for path, item := range paths.entries() {
		item = d.resolve(item)
		own := slices.DeleteFunc(slices.Clone(methods), func(method string) bool { return item.get(method) == nil })
		for _, method := range own {
			found = append(found, operation{strings.ToUpper(method), path, d.resolve(item.get(method)), item})
		}
		if len(own) == 0 && item.get("$ref") != nil { // it is in another file
			found = append(found, operation{"", path, item, nil})
		}
		if len(found) >= maxOperations {
			break
		}
	}
	return found
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// resolve follows references within the document. It returns one that leads elsewhere as it is.
func (d *Document) resolve(v *value) *value {
	const maxHops = 16
	for range maxHops {
		pointer, isLocal := strings.CutPrefix(v.textOf("$ref"), "#/")
		if !isLocal {
			break
		}
		target := d.root
		for part := range strings.SplitSeq(pointer, "/") {
			if i, err := strconv.Atoi(part); err == nil && i >= 0 && i < len(target.list()) {
				target = target.items[i]
			} else {
				target = target.get(pointerPart(part))
			}
		}
		if target == nil {
			break
		}
		v = target
	}
	return v
}

func pointerPart(part string) string {
	if decoded, err := url.PathUnescape(part); err == nil {
		part = decoded
	}
	return pointerEscapes.Replace(part)
}
