package openapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/extract/openapi"
	"github.com/fetchmill/fetchmill/jobs"
)

const version3 = `
openapi: 3.1.0
info: {title: Mill *API*, version: 2, description: "Sacks and their weights.\n# Limits\n~~~\n# open"}
servers: [{url: /v2}]
tags: [{name: sacks, description: What comes in.}]
paths:
  /sacks/{id}:
    parameters:
      - &id {name: id, in: path, required: true, schema: {type: string}}
    put:
      tags: [sacks]
      summary: Replace a sack
      parameters:
        - {<<: *id, description: Its number.}
        - $ref: '#/components/parameters/dry~1run'
      requestBody:
        content:
          application/json:
            schema: {type: array, items: {$ref: '#/components/schemas/Sack'}}
            example: [{kilos: 5}]
      responses:
        204: {description: Done.}
components:
  parameters:
    dry/run: {name: dry, in: query, schema: {type: boolean, default: false}}
  schemas:
    Sack:
      type: object
      required: [kilos]
      properties:
        kilos: {type: [number, 'null'], description: Net.}
        grain: {type: string, enum: [rye, oats]}
        inner: {$ref: '#/components/schemas/Sack'}
`

const written3 = `# Mill \*API\*

Version 2

Sacks and their weights.
## Limits
~~~
# open
~~~

Server: '/v2'

## sacks

What comes in.

### PUT /sacks/{id}: Replace a sack

Parameters:

- 'id' (path, required, string): Its number.
- 'dry' (query, boolean, default 'false')

Request body:

- Body
  - 'application/json' (array of 'Sack')
    - Example: '[{"kilos": 5}]'

Responses:

- '204': Done.

## Schemas

### Sack

- 'kilos' (required, number or null): Net.
- 'grain' (string, one of 'rye' 'oats')
- 'inner' ('Sack')
`

const version2 = "\ufeff" + `{"info": {"title": "Mill \ud83c\udf3e"}, "host": "mill.test", "schemes": ["https"], "paths": {"\/sacks": {"get": {
	"parameters": [{"name": "n", "in": "query", "type": "integer", "description": "How many."}],
	"responses": {"200": {"description": "Found.", "schema": {"properties": {"kilos": {"type": "number"}}}}}}}}, "swagger": "2.0"}`

const written2 = `# Mill 🌾

Server: 'https://mill.test'

## Operations

### GET /sacks

Parameters:

- 'n' (query, integer): How many.

Responses:

- '200': Found.
  - Body
    - 'kilos' (number)
`

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{version3: written3, version2: written2} {
		got, partial := openapi.Parse([]byte(source)).Markdown()
		if got != strings.ReplaceAll(want, "'", "`") || partial != "" {
			t.Errorf("partial %q:\n%s", partial, got)
		}
	}
}

func TestOtherTextIsRefused(t *testing.T) {
	for _, source := range []string{
		"", `{"dependencies": {"swagger": "2.0.1"}}`, "Write this:\nopenapi: 3.0.0\nand go on", version2[:len(version2)-1], `["openapi: 3"]`,
		`{"openapi": "3.0.0", "paths": ` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + "}",
	} {
		if openapi.Parse([]byte(source)) != nil {
			t.Errorf("%.80q was taken for a document", source)
		}
	}
}

func TestWhatIsLackingIsNamed(t *testing.T) {
	const head = "openapi: 3.0.0\n"
	repeats := head + "x0: &x0 {type: string}\n"
	for i := 1; i < 12; i++ {
		repeats += fmt.Sprintf("x%d: &x%[1]d {allOf: [%s]}\n", i, strings.Repeat(fmt.Sprintf("*x%d, ", i-1), 9))
	}
	for source, want := range map[string]jobs.PartialReason{
		head + "paths: {/a: {$ref: a.yaml}}":                                    jobs.PartialUnreadParts,
		head + "paths: {/a: {$ref: '#/paths/~1a'}}":                             jobs.PartialUnreadParts,
		repeats + "components: {schemas: {A: *x11}}":                            jobs.PartialCut,
		repeats + "components: {schemas: {A: {example: *x11, items: *x0}}}":     "",
		head + "paths: &self {/a: *self, /b: 7, /c: {get: [], put: {tags: 1}}}": "",
	} {
		if text, got := openapi.Parse([]byte(source)).Markdown(); got != want || len(text) > 2<<20 {
			t.Errorf("%q gives %d bytes, and partial %q", source[len(source)-30:], len(text), got)
		}
	}
}

func TestViewsOfTheWholeDocument(t *testing.T) {
	document := openapi.Parse([]byte(version3))
	for text, want := range map[string]bool{
		"Menu Mill API 2 Sacks and their weights. Limits": true,
		"Mill API Replace a sack PUT /sacks/{id}":         false,
		"A guide to milling":                              false,
	} {
		if document.IsShownBy(text) != want {
			t.Errorf("%q: got %t", text, !want)
		}
	}
}
