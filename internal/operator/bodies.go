package operator

import (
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
