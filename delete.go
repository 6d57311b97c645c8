package fetchmill

import (
	"context"
	"strings"

	"github.com/fetchmill/fetchmill/internal/store/erase"
	"github.com/fetchmill/fetchmill/jobs"
)

// Deletion says what [Client.Delete] erases: the URLs that match every filter that is set. At least one must be.
type Deletion struct {
	// URLs also stand for the URLs that have redirected to them.
	URLs []string
	// Site is a host or a URL, and stands for that host and its subdomains.
	Site string
	// Batch stands for the URLs that this batch has. Other batches lose them too.
	Batch string
	// Where is an SQL condition on the columns of the view pages, and meta. It runs read-only, with the rights of
	// the client's Postgres user, so never take it from someone who lacks those.
	Where string
	// Block also refuses those URLs from then on or, if Site is the only filter, that whole host.
	Block bool
	// DryRun only counts.
	DryRun bool
}

// Deleted counts what [Client.Delete] erased.
type Deleted struct {
	Pages    int64 `json:"pages"`
	Versions int64 `json:"versions"`
	// Checks are rows of the view fetches.
	Checks int64 `json:"checks"`
	Jobs   int64 `json:"jobs"`
	// Blocks counts the URLs and hosts that are newly blocked.
	Blocks int64 `json:"blocks"`
}

// Delete erases pages with their versions, checks, index entries and jobs, and the bytes that no other URL shares.
// Workers may run meanwhile. After an error the counts say how far it got, and to call it again finishes the rest.
func (c *Client) Delete(ctx context.Context, d Deletion) (Deleted, error) {
	filter, err := c.deletionFilter(ctx, d)
	if err != nil {
		return Deleted{}, err
	}
	eraser := c.conn().Store().Eraser
	var counts erase.Counts
	if d.DryRun {
		counts, err = eraser.Count(ctx, filter)
	} else {
		counts, err = eraser.Erase(ctx, filter, d.Block)
	}
	return Deleted(counts), err
}

// Unblock lifts the blocks of some URLs and, unless site is empty, all blocks on that host and its subdomains.
// It returns how many there were. A URL stays refused while its host is blocked.
func (c *Client) Unblock(ctx context.Context, urls []string, site string) (lifted int64, err error) {
	filter, err := c.deletionFilter(ctx, Deletion{URLs: urls, Site: site})
	if err != nil {
		return 0, err
	}
	return c.conn().Store().Eraser.Unblock(ctx, filter.URLs, filter.Host)
}

func (c *Client) deletionFilter(ctx context.Context, d Deletion) (filter erase.Filter, err error) {
	if filter.Where = strings.TrimSpace(d.Where); len(d.URLs) == 0 && d.Site == "" && d.Batch == "" && filter.Where == "" {
		return filter, jobs.BadOption("url", "is missing, and so is any other filter: a delete needs one")
	}
	for _, input := range d.URLs {
		u, err := parseURL("url", input)
		if err != nil {
			return filter, err
		}
		filter.URLs = append(filter.URLs, u)
	}
	if d.Site != "" {
		u, err := jobs.ParseHost(d.Site)
		if err != nil || u.Path() != "/" {
			return filter, jobs.BadOption("site", "must be a host such as example.org, with no path")
		}
		filter.Host = u.Authority()
	}
	if d.Batch != "" {
		batch, err := c.ordinaryBatch(ctx, d.Batch)
		filter.Batch = batch.ID
		return filter, err
	}
	return filter, nil
}
