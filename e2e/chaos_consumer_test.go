//go:build full

package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

var printedWatermark = regexp.MustCompile(`--changed-since (\S+)`)

// consumer keeps a copy of the corpus, or of a batch, by the feed alone. It never starts over.
type consumer struct {
	*script
	batch     string
	watermark string
	// held has the hash of each URL's Markdown.
	held map[string]string
	// dropped counts the pages that it held until a delete came.
	dropped int
}

func (c *chaos) follow(batch string) *consumer {
	f := &consumer{script: c.newScript(), batch: batch, watermark: "2000-01-01", held: map[string]string{}}
	ctx := c.t.Context()
	f.repeat(ctx, func() { f.apply(f.try(ctx, f.args()...)) })
	c.t.Cleanup(f.stop)
	return f
}

func (f *consumer) args() []string {
	args := []string{"export", "--changed-since", f.watermark}
	if f.batch != "" {
		args = append(args, "--batch", f.batch)
	}
	return args
}

// apply takes every whole line that came, and the next watermark only from an export that has succeeded.
func (f *consumer) apply(export testenv.Result) {
	for line := range strings.Lines(export.Stdout) {
		var change struct{ Op, URL, Markdown string }
		if json.Unmarshal([]byte(line), &change) != nil {
			break
		}
		if change.Op == "upsert" {
			f.held[change.URL] = jobs.HashOf([]byte(change.Markdown)).String()
			continue
		}
		if _, had := f.held[change.URL]; had {
			f.dropped++
		}
		delete(f.held, change.URL)
	}
	if printed := printedWatermark.FindStringSubmatch(export.Stderr); export.Code == 0 && printed != nil {
		f.watermark = printed[1]
	}
}

// wantExactCopy lets a consumer catch up once, and compares its copy with the views.
func (c *chaos) wantExactCopy(f *consumer) {
	f.stop()
	last := f.run(c.t.Context(), f.args()...)
	if last.Code != 0 {
		c.t.Fatalf("%q exited with %d: %s", f.args(), last.Code, last.Stderr)
	}
	f.apply(last)

	var url, hash string
	const corpus = `
		SELECT url, markdown_sha256 FROM pages WHERE $1 = ''
		UNION ALL
		SELECT url, p.markdown_sha256 FROM pages p JOIN jobs USING (url) WHERE batch = $1`
	rows, _ := c.db.Query(c.t.Context(), corpus, f.batch) // rows carry the error
	pages, err := pgx.ForEachRow(rows, []any{&url, &hash}, func() error {
		if f.held[url] != hash {
			c.t.Fatalf("the consumer of %q has %q for %s, and the corpus %s", f.batch, f.held[url], url, hash)
		}
		delete(f.held, url)
		return nil
	})
	check(c.t, err)
	if len(f.held) > 0 {
		c.t.Fatalf("the consumer of %q has %d pages that the corpus lacks: %.1000s", f.batch, len(f.held), fmt.Sprint(f.held))
	}
	c.t.Logf("the consumer of %q has all %d pages and has dropped %d, after %s", f.batch, pages.RowsAffected(), f.dropped, f.script)
}
