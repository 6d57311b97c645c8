// Package bodies compresses the bytes that origins sent, and keeps them once for each hash: in Postgres, or in an S3 bucket.
package bodies

import (
	"bytes"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Packed is a body that is ready to be stored.
type Packed struct {
	hash    jobs.Hash
	packing string
	data    []byte
}

// Size is the number of bytes that the body takes, compressed.
func (p Packed) Size() int { return len(p.data) }

// Has reports whether this is the body with that hash.
func (p Packed) Has(hash []byte) bool { return bytes.Equal(p.hash[:], hash) }

// Bytes returns the body that was packed.
func (p Packed) Bytes() []byte {
	body, _ := unpack(p.packing, p.data) // Pack takes only what was decoded whole
	return body
}

// Neither can fail, with these options.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false))
		return encoder
	})
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

// smallBody is the size below which a body fits in its row, and compression saves less than it costs.
const smallBody = 1900

// Pack keeps a body as it travelled, if it came compressed.
func Pack(hash jobs.Hash, body fetch.Body) Packed {
	switch {
	case body.Packed != nil && body.Complete:
		return Packed{hash, body.Packing, body.Packed}
	case len(body.Bytes) < smallBody:
		return Packed{hash, "identity", append([]byte{}, body.Bytes...)}
	default:
		return Packed{hash, "zstd", zstdEncoder().EncodeAll(body.Bytes, nil)}
	}
}

// unpack undoes Pack.
func unpack(packing string, data []byte) ([]byte, error) {
	switch packing {
	case "identity":
		return data, nil
	case "zstd":
		return zstdDecoder().DecodeAll(data, nil)
	case "br":
		return io.ReadAll(brotli.NewReader(bytes.NewReader(data)))
	case "gzip":
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(reader)
	default:
		return nil, fmt.Errorf("a stored body has the unknown packing %q", packing)
	}
}
