package meta

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

func parsed(t *testing.T, page string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func factsOf(t *testing.T, page string) fetch.Facts {
	t.Helper()
	return ReadFacts(slices.Collect(elementsOf(parsed(t, page))), "https://example.org/shop/a?utm=1")
}

func TestFactsAreAsThePageDeclaresThem(t *testing.T) {
	facts := factsOf(t, `<meta property="og:description" content="Second best"><meta name="Description" content=" Fine
		flour. "><link rel="Canonical nofollow" href="a"><link rel=canonical href=/b><meta itemprop=description content=No>
		<meta property=og:image content=1.png><meta property=og:image content=2.png><meta name=product:price:amount content=4.50>`)
	const data = `{"json_ld":[],"open_graph":{"og:description":"Second best","og:image":"1.png","product:price:amount":"4.50"}}`
	if facts.Description != "Fine flour." || facts.CanonicalURL != "https://example.org/shop/a" || string(facts.Data) != data {
		t.Errorf("got %q, %q and %s", facts.Description, facts.CanonicalURL, facts.Data)
	}
	facts = factsOf(t, `<meta property="og:description" content="Second best"><link rel=canonical href="javascript:0">`)
	if facts.Description != "Second best" || facts.CanonicalURL != "" {
		t.Errorf("got %q and %q", facts.Description, facts.CanonicalURL)
	}
}

func TestJSONLD(t *testing.T) {
	for _, test := range []struct{ name, script, want string }{
		{"a list", `[{"a":1.50},[{"b":null}],7,{}]`, `{"a":1.50},{"b":null},`},
		{"a graph", `{"@context":"c","@graph":[{"a":1},{"@type":"T","@graph":{"b":2}}]}`, `{"a":1},{"@type":"T"},{"b":2},`},
		{"in CDATA", "//<![CDATA[\n{\"a\":\"x\ny\"};\n//]]>", `{"a":"x y"},`},
		{"in a comment, twice", `<!-- {"a":1} {"b":2} -->`, `{"a":1},{"b":2},`},
		{"what jsonb refuses", `{"a":"x\u0000\ud800","\u0000":1,"b":1e999999,"c":1e3}`, "{\"a\":\"x\ufffd\",\"b\":\"1e999999\",\"c\":1e3},"},
		{"broken", `{"a":1,`, ``},
		{"too deep", strings.Repeat(`{"a":`, 100) + "1" + strings.Repeat("}", 100), ``},
		{"too large", `{"a":"` + strings.Repeat("x", maxNodeBytes) + `"}`, ``},
	} {
		const open = `<script type="application/LD+JSON">`
		var data struct {
			Nodes json.RawMessage `json:"json_ld"`
		}
		err := json.Unmarshal(factsOf(t, open+test.script+`</script>`+open+`{"next":true}</script>`).Data, &data)
		if want := `[` + test.want + `{"next":true}]`; err != nil || string(data.Nodes) != want {
			t.Errorf("%s: got %.200s, %v; want %s", test.name, data.Nodes, err, want)
		}
	}
}

func TestFields(t *testing.T) {
	root := parsed(t, `<template><p class=price>0</p></template><p class=price> 4,<b>50</b>&nbsp;€<script>x</script></p><p class=price>6</p>
		<a>none</a><a href="mailto:a@b.example" data-SKU=7>Write</a><i></i>`)
	for field, want := range map[jobs.Field]string{
		"v=.price": `"4,50 €"`, "v[] = h1, .price": `["4,50 €","6"]`, "v=h1": `null`, "v[]=h1": `null`, "v=i": `""`,
		"v=a@data-SKU": `"7"`, `v=a[href*="@b.example"]`: `"Write"`, `v[]=a[href*="@"]@href`: `["mailto:a@b.example"]`, "v=a@title": `null`,
	} {
		rule, err := field.Rule()
		if got := string(ReadFields(root, []jobs.FieldRule{rule})); err != nil || got != `{"v":`+want+`}` {
			t.Errorf("%s: got %s, %v; want %s", field, got, err, want)
		}
	}
	for _, fields := range [][]jobs.Field{{".price"}, {"=p"}, {"v="}, {"v=p["}, {"v=@href"}, {"v=p@"}, {"v=p::text"}, {"a[href=x]"}, {"v=p", "v[]=a"}} {
		if _, err := (jobs.Scraping{Fields: fields}).FieldRules(); err == nil {
			t.Errorf("%q was accepted", fields)
		}
	}
}

func TestAFieldOfNestedMatchesIsBounded(t *testing.T) {
	rule, _ := jobs.Field("v[]=div").Rule()
	got := ReadFields(parsed(t, strings.Repeat("<div>", 400)+strings.Repeat("word ", 20_000)), []jobs.FieldRule{rule})
	if len(got) > maxFieldBytes+1000 || !strings.HasSuffix(string(got), `…"]}`) {
		t.Errorf("the field has %d bytes, and ends in %s", len(got), got[len(got)-20:])
	}
}
