package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/fetchmill/fetchmill/internal/discover"
	"github.com/fetchmill/fetchmill/internal/operator"
)

const listedPatterns = 40

// printPatterns is status --patterns.
func (c *statusCommand) printPatterns(ctx context.Context, cl *operator.Client) error {
	patterns, err := cl.Patterns(ctx, c.Batch.name())
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(struct {
			Batch    string             `json:"batch"`
			Patterns []operator.Pattern `json:"patterns"`
		}{c.Batch.name(), patterns})
	}
	t := newTable()
	t.row("PATTERN", "FETCHED", "NEW TEXT", "QUEUED", "SET ASIDE")
	for _, p := range patterns[:min(len(patterns), listedPatterns)] {
		t.row(fmt.Sprintf("%.120s", p.Pattern), number(p.Fetched), number(p.NewText), number(p.Queued), number(p.SetAside))
	}
	if more := len(patterns) - listedPatterns; more > 0 {
		fmt.Fprintf(t, "\n--json also has %s, and an example of each.\n", count(int64(more), "smaller pattern"))
	}
	return t.Flush()
}

func noteRegexBeyondPath(flag string, expressions []string) {
	if i := slices.IndexFunc(expressions, discover.LooksBeyondPath); i >= 0 {
		note("--%s-regex sees only the path, and %q looks for more. --%[1]s-url sees the whole URL with its query.", flag, expressions[i])
	}
}
