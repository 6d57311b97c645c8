package operator

import (
	"context"

	"github.com/fetchmill/fetchmill/internal/store/bodies"
)

type (
	// BodySetting says where a corpus keeps its origin bytes.
	BodySetting = bodies.Setting
	// BodyAmount is a number of bodies, and their size.
	BodyAmount = bodies.Amount
)

// ErrLostBytes comes with ErrNoBytes if the bytes should be in the bucket, and are not.
var ErrLostBytes = bodies.ErrLost

// UseBodies checks that this is where the corpus keeps its origin bytes, if it has a bucket. It records nothing.
func (c *Client) UseBodies(ctx context.Context, given BodySetting) error {
	return c.store.Bodies.Use(ctx, given)
}

// RecordBodies is UseBodies, but gives a corpus that has no bucket this one. In local mode it also records a new endpoint.
func (c *Client) RecordBodies(ctx context.Context, given BodySetting, isLocal bool) error {
	return c.store.Bodies.Record(ctx, given, isLocal)
}

// MoveBodies takes the origin bytes that are in Postgres to the corpus's bucket.
func (c *Client) MoveBodies(ctx context.Context, onProgress func(BodyAmount)) (BodyAmount, error) {
	return c.store.Bodies.Move(ctx, onProgress)
}
