//go:build full

package e2e

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// doomedWord is on the pages that will be deleted, and on no others. It is its own stem.
const doomedWord = "ergot"

func isDoomed(url string) bool { return strings.Contains(url, "/doomed/") }

func doomedPage(w http.ResponseWriter, r *http.Request) {
	testweb.Serve("text/markdown", "# Page "+r.URL.Path+"\n\nThis rye has "+doomedWord+", and must go.\n")(w, r)
}

// deleter deletes URLs, and repeats a command until it has succeeded.
type deleter struct {
	*script
	// doomed are all the URLs that are to go. The spared ones among them are not due before the next wave.
	doomed, spared []string

	mu  sync.Mutex
	due []string
}

func (c *chaos) startDeleter() *deleter {
	const urlsAtOnce = 100
	d, ctx := &deleter{script: c.newScript()}, c.t.Context()
	d.repeat(ctx, func() {
		urls := d.pending()
		urls = urls[:min(len(urls), urlsAtOnce)]
		if len(urls) == 0 || d.try(ctx, append([]string{"delete"}, urls...)...).Code != 0 {
			return
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.due = d.due[len(urls):]
	})
	c.t.Cleanup(d.stop)
	return d
}

func (d *deleter) pending() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.due)
}

// release makes some URLs due, with those that were spared, and spares others.
func (d *deleter) release(due, spared []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.due, d.spared = slices.Concat(d.due, d.spared, due), spared
}

// doom has half of the doomed URLs of a wave deleted now, whether they are queued, running or done.
// The others go in the next wave, when they have been embedded and exported.
func (c *chaos) doom(wave []string) {
	urls := slices.DeleteFunc(slices.Clone(wave), func(url string) bool { return !isDoomed(url) })
	// A URL that is still on its way in would be fetched after its delete.
	c.await(strconv.Itoa(len(urls)), `
		SELECT count(*) FROM unnest($1::text[]) AS u (url), LATERAL (
			SELECT FROM fetchmill.job
			WHERE batch_id = (SELECT id FROM fetchmill.batch WHERE name = 'chaos') AND key = fetchmill.url_key(u.url) LIMIT 1) j`, urls)
	c.random.Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
	c.deleter.doomed = append(c.deleter.doomed, urls...)
	c.deleter.release(urls[:len(urls)/2], urls[len(urls)/2:])
}

// finishDeletes returns all the URLs that were deleted.
func (c *chaos) finishDeletes() []string {
	d := c.deleter
	d.release(nil, nil)
	c.awaitNone("URLs to delete", func() int { return len(d.pending()) })
	d.stop()
	c.t.Logf("%d URLs were deleted in %s", len(d.doomed), d.script)
	return d.doomed
}

// sweep rids the bucket of the objects that are due, as each delete does at its end.
func (c *chaos) sweep() {
	c.do("delete", string(c.app.URL("/never")))
}
