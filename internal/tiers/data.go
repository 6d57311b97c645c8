package tiers

import (
	"mime"

	"github.com/fetchmill/fetchmill/internal/extract/datafile"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// readData reads text that is neither HTML nor Markdown.
func readData(b *body, text string) (*fetch.Page, []fetch.Link) {
	_, disposition, _ := mime.ParseMediaType(b.Headers["content-disposition"])
	read := datafile.Read(datafile.File{
		Text: text, URL: b.URL, Name: disposition["filename"], MediaType: b.MediaType, Cut: !b.Body.Complete,
	})
	return pageOf(jobs.TierHTTP, read.Content), read.Links
}
