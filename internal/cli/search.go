package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

type searchCommand struct {
	Words  []string  `arg:"" name:"query" help:"Words that a page must have. Within shell quotes, \"a phrase\" and -unwanted work too."`
	Any    bool      `help:"Also find the pages that lack some of the words, as a question needs. With --embed-url, meaning counts too."`
	Copies bool      `help:"Show each of the pages that have the same Markdown."`
	Site   jobs.Site `placeholder:"SITE" help:"Only pages of this site."`
	Batch  string    `placeholder:"NAME" help:"Only URLs of this batch."`
	Limit  int       `default:"10" placeholder:"N" help:"The most matches to print (default: ${default})."`
	Offset int       `placeholder:"N" help:"Skip this many of the best matches."`
	JSON   bool      `help:"Print one JSON object for each match."`
}

func (*searchCommand) Help() string {
	return `Examples:

    fetchmill search connection pool
    fetchmill search --any how large should the pool be
    fetchmill search '"rate limit" -deprecated' --site example.org --json`
}

func (c *searchCommand) Run(ctx context.Context, a *app) error {
	if c.Limit < 1 || c.Limit > fetchmill.MaxMatches {
		return wrongUsage("--limit must be from 1 to %d", fetchmill.MaxMatches)
	}
	if c.Offset < 0 || c.Offset > fetchmill.MaxMatches {
		return wrongUsage("--offset must be from 0 to %d", fetchmill.MaxMatches)
	}
	query := fetchmill.Query{
		Text: strings.Join(c.Words, " "), Any: c.Any, Copies: c.Copies, Site: string(c.Site), Batch: c.Batch, Limit: c.Limit, Offset: c.Offset,
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		results, err := cl.Search(ctx, query)
		if err != nil {
			return err
		}
		switch {
		case results.Meaning != nil && results.Meaning.Fault != "":
			note("%s The cause: %s.", results.Note(), printable(results.Meaning.Fault))
		case results.Note() != "":
			note("%s A running `fetchmill worker` indexes them.", results.Note())
		}
		switch {
		case len(results.Matches) > 0:
		case c.Offset > 0:
			note("There are no more matches.")
		case c.Any:
			note("No page has any of these words.")
		default:
			note("No page has all of these words. With --any, some of them are enough.")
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
		say("%s\n  %s", oneLine(cmp.Or(match.Title, "(no title)")), match.Anchor)
		if match.Section != "" && match.Section != match.Title {
			say("  %s", oneLine(match.Section))
		}
		say("  %s", oneLine(match.Snippet))
	}
	return nil
}
