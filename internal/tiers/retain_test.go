package tiers

import (
	"runtime"
	"testing"
	"weak"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// A worker holds hundreds of results until they are stored. One string that pointed into its HTML would hold all of that.
func TestResultLetsItsHTMLGo(t *testing.T) {
	const page = `<html lang="en"><head><title>Mills</title><base href="https://example.org/docs/">
		<link rel="canonical" href="https://example.org/mills"><meta name="robots" content="noarchive">
		<meta name="tdm-policy" content="https://example.org/policy"><meta name="description" content="On mills">
		<meta name="author" content="The miller"><meta property="og:title" content="Mills"></head>
		<body><h1 id="top">Mills</h1><p>The wheel turns the stones. <a href="https://example.org/stones">Stones</a></p>`
	result := fetchURL(t, ask(testweb.NewSite(t).Handle("/", testweb.HTML(page))))
	wantPage(t, result, jobs.TierHTTP)
	html := weak.Make(&result.Response.Body.Bytes[0])
	result.Response.Body = fetch.Body{}
	runtime.GC()
	if html.Value() != nil {
		t.Errorf("something in %+v or its links points into the HTML", result.Page)
	}
	runtime.KeepAlive(result)
}
