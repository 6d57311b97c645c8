package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// bodyFlags convert to an operator.BodySetting.
type bodyFlags struct {
	Location string `name:"bodies" placeholder:"s3://BUCKET/PREFIX" help:"Keep origin bytes in this bucket from now on. The database remembers it once worker, enqueue, mcp, api or move-bodies is given it."`
	Endpoint string `name:"bodies-endpoint" placeholder:"URL" help:"The S3 server of that bucket (default: the recorded one, or else Amazon's)."`
}

// noteLost names a page whose bytes the bucket has lost, so that it can be fetched again.
func noteLost(page jobs.URL, err error) { note("%s: %v", page, err) }

type moveBodiesCommand struct {
	JSON bool `help:"Print the counts as a JSON object."`
}

func (*moveBodiesCommand) Help() string {
	return `It moves the origin bytes that are still in Postgres to the corpus's bucket. Workers may run meanwhile, and after an interruption the same command moves the rest.

Examples:

    fetchmill move-bodies --bodies s3://corpus/fetchmill`
}

func (c *moveBodiesCommand) Run(ctx context.Context, a *app) error {
	const progressEvery = 5 * time.Second
	describe := func(moved operator.BodyAmount) string {
		return fmt.Sprintf("the bytes of %s (%s)", count(moved.Bodies, "response"), humanize.IBytes(uint64(moved.Bytes)))
	}
	return a.withClient(ctx, func(cl *operator.Client) error {
		if err := cl.Store.Bodies.Record(ctx, a.bodies, a.isLocal()); err != nil {
			return err
		}
		shownAt := time.Now()
		moved, err := cl.Store.Bodies.Move(ctx, func(moved operator.BodyAmount) {
			if time.Since(shownAt) > progressEvery {
				note("Moved %s so far.", describe(moved))
				shownAt = time.Now()
			}
		})
		switch {
		case err != nil && moved.Bodies > 0:
			return fmt.Errorf("%w\nMoved %s so far; run the same command to move the rest", err, describe(moved))
		case err != nil:
			return err
		case c.JSON:
			return printJSON(moved)
		}
		say("Moved %s. To give their room back to the file system, run in Postgres while no worker runs: VACUUM FULL fetchmill.body", describe(moved))
		return nil
	})
}
