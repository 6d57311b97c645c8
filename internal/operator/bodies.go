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

// UseBodies records where the corpus is to keep its origin bytes, or checks that this is where it does.
func (c *Client) UseBodies(ctx context.Context, given BodySetting) error {
	return c.store.Bodies.Use(ctx, given)
}

// MoveBodies takes the origin bytes that are in Postgres to the corpus's bucket.
func (c *Client) MoveBodies(ctx context.Context, onProgress func(BodyAmount)) (BodyAmount, error) {
	return c.store.Bodies.Move(ctx, onProgress)
}
