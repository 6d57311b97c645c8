package jobs

import "regexp"

// A scrape batch is one that /v2/crawl or /v2/batch/scrape has made. Its options shape its own documents, and not the pages of others.
// It is known by its name, which visits keep after the batch has gone.
const (
	// ScrapeBatchPrefix and a UUID make that name.
	ScrapeBatchPrefix = "v2-"
	// ScrapeBatchPattern matches it, in Go and in Postgres.
	ScrapeBatchPattern = `^` + ScrapeBatchPrefix + `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`
	// RawHTMLField names the field that a scrape adds only so that an origin sends HTML and not Markdown.
	RawHTMLField = "html_lang"
)

var scrapeBatch = regexp.MustCompile(ScrapeBatchPattern)

// IsCustomScrape reports whether the batch is a scrape batch, and this is not the default extraction.
func IsCustomScrape(batch string, how Extraction) bool {
	return how != Defaults().Extraction && scrapeBatch.MatchString(batch)
}
