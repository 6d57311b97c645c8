package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/bodies"
)

func (c *checkup) servers(ctx context.Context, servers fetchmill.Config, isLocal bool) {
	q, err := queue.Connect(queue.Config(servers.NATS))
	description := ""
	if err == nil {
		defer q.Close()
		description, err = q.CheckJetStream(ctx)
	}
	hasNATS := c.judge("nats", description, err)

	db, err := store.Open(ctx, servers.DatabaseURL)
	if err != nil {
		c.report("postgres", failed, "%v", err)
		return
	}
	defer db.Close()
	if description, err = describePostgres(ctx, db); !c.judge("postgres", description, err) {
		return
	}
	if !c.schema(ctx, db, isLocal) {
		if setting, _ := db.Bodies.Setting(ctx); setting.Location == "" { // an empty database lacks the table
			c.newBucket(ctx)
		}
		return
	}
	if hasNATS {
		c.streams(ctx, db, q)
	}
	c.bucket(ctx, db)
	c.grants(ctx, db)
	c.troubles(ctx, db)
	c.search(ctx, db)
	c.embeddings(ctx, db)
	if !isLocal {
		c.workers(ctx, db)
	}
}

func describePostgres(ctx context.Context, db *store.Store) (string, error) {
	if err := db.DB.Ping(ctx); err != nil {
		return "", err
	}
	if err := db.DB.CheckServer(ctx); err != nil {
		return "", err
	}
	server, err := db.DB.Server(ctx)
	return fmt.Sprintf("%d, with a database of %s", server.Major, humanize.IBytes(server.Bytes)), err
}

// schema reports whether the schema is up to date.
func (c *checkup) schema(ctx context.Context, db *store.Store, isLocal bool) bool {
	if isLocal {
		return c.judge("schema", "up to date", db.DB.Migrate(ctx))
	}
	err := db.DB.CheckSchema(ctx)
	if errors.Is(err, fetchmill.ErrOlderSchema) {
		c.report("schema", warned, "%v", err)
		return false
	}
	return c.judge("schema", "up to date", err)
}

// streams, grants and troubles speak only if something is amiss.
func (c *checkup) streams(ctx context.Context, db *store.Store, q *queue.Queue) {
	corpus, err := db.DB.CorpusID(ctx)
	if err == nil {
		err = q.CheckOwner(ctx, corpus)
	}
	if err != nil {
		c.report("streams", failed, "%v", err)
	}
}

func (c *checkup) bucket(ctx context.Context, db *store.Store) {
	setting, err := db.Bodies.Setting(ctx)
	if err == nil {
		err = db.Bodies.Use(ctx, c.bodies)
	}
	switch {
	case err != nil:
		c.report("bodies", failed, "%v", err)
	case setting.Location == "":
		c.newBucket(ctx)
	default:
		c.judge("bodies", "in "+setting.Location, c.excuseListing(db.Bodies.Check(ctx)))
	}
}

// excuseListing only warns of the permission that a bucket can do without.
func (c *checkup) excuseListing(err error) error {
	if errors.Is(err, bodies.ErrNoListing) {
		c.report("bodies", warned, "%v", err)
		return nil
	}
	return err
}

// newBucket tries the --bodies of a corpus that has recorded none.
func (c *checkup) newBucket(ctx context.Context) {
	if c.bodies.Location == "" {
		return
	}
	if err := c.excuseListing(bodies.Probe(ctx, c.bodies)); err != nil {
		c.report("bodies", failed, "%v", err)
		return
	}
	c.report("bodies", warned, "%s works, but they are in Postgres until worker, enqueue, mcp, api or move-bodies is given this --bodies", c.bodies.Location)
}

func (c *checkup) grants(ctx context.Context, db *store.Store) {
	switch roles, err := db.DB.BlanketGrantees(ctx); {
	case err != nil:
		c.report("grants", failed, "%v", err)
	case len(roles) > 0:
		c.report("grants", warned, "%[1]s may read every page, also those fetched with credentials, through a grant of all privileges; "+
			"unless that is meant, run: REVOKE ALL ON pages, versions, fetches, jobs, batches, links FROM %[1]s", strings.Join(roles, ", "))
	}
}

func (c *checkup) troubles(ctx context.Context, db *store.Store) {
	troubles, err := db.Fleet.Troubles(ctx)
	if err != nil {
		c.report("storing", failed, "%v", err)
	}
	for _, trouble := range troubles {
		if trouble.Stops {
			c.report("storing", failed, "%s", trouble.Message)
		} else {
			c.report("storing", warned, "%s", trouble.Message)
		}
	}
}

func (c *checkup) workers(ctx context.Context, db *store.Store) {
	if workers, err := db.Fleet.Workers(ctx); err == nil && len(workers) == 0 {
		c.report("workers", warned, "none is running, and so nothing is fetched; start one with `fetchmill worker`")
	} else {
		c.judge("workers", number(len(workers))+" running", err)
	}
}
