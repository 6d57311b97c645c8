package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

type searchCommand struct {
	Words []string  `arg:"" name:"query" help:"Words that a page must have. Within shell quotes, \"a phrase\" and -unwanted work too."`
	Site  jobs.Site `placeholder:"SITE" help:"Only pages of this site."`
	Batch string    `placeholder:"NAME" help:"Only URLs of this batch."`
	Limit int       `default:"10" placeholder:"N" help:"The most matches to print (default: ${default})."`
	JSON  bool      `help:"Print one JSON object for each match."`
}

func (*searchCommand) Help() string {
	return `Examples:

    fetchmill search connection pool
    fetchmill search '"rate limit" -deprecated' --site example.org --json`
}

func (c *searchCommand) Run(ctx context.Context, a *app) error {
	if c.Limit < 1 || c.Limit > fetchmill.MaxMatches {
		return wrongUsage("--limit must be from 1 to %d", fetchmill.MaxMatches)
	}
	query := fetchmill.Query{Text: strings.Join(c.Words, " "), Site: string(c.Site), Batch: c.Batch, Limit: c.Limit}
	return a.withClient(ctx, func(cl *operator.Client) error {
		results, err := cl.Search(ctx, query)
		if err != nil {
			return err
		}
		if len(results.Matches) == 0 {
			note("No page has all of these words.")
		}
		return c.print(results.Matches)
	})
}

func (c *searchCommand) print(matches []fetchmill.Match) error {
	for i, match := range matches {
		if c.JSON {
			if err := printJSON(match); err != nil {
				return err
			}
			continue
		}
		if i > 0 {
			say("")
		}
		say("%s\n  %s\n  %s", oneLine(cmp.Or(match.Title, "(no title)")), match.URL, oneLine(match.Snippet))
	}
	return nil
}
