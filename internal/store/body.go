package store

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// packedBody is a row of the table body.
type packedBody struct {
	hash    jobs.Hash
	packing string
	data    []byte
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

// pack keeps a body as it travelled, if it came compressed.
func pack(hash jobs.Hash, body jobs.Body) packedBody {
	switch {
	case body.Packed != nil && body.Complete:
		return packedBody{hash, body.Packing, body.Packed}
	case len(body.Bytes) < smallBody:
		return packedBody{hash, "identity", append([]byte{}, body.Bytes...)}
	default:
		return packedBody{hash, "zstd", zstdEncoder().EncodeAll(body.Bytes, nil)}
	}
}

// unpack returns the bytes of a row of the table body.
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

func insertBodies(ctx context.Context, tx pgx.Tx, bodies []packedBody) error {
	if len(bodies) == 0 {
		return nil
	}
	// Sorted here, since the database would copy the bytes to sort them.
	slices.SortFunc(bodies, func(a, b packedBody) int { return bytes.Compare(a.hash[:], b.hash[:]) })
	// One value of a known length, since pgx would copy an array each time that it grows.
	data := slices.Concat(column(bodies, func(b packedBody) []byte { return b.data })...)
	_, err := tx.Exec(ctx, `
		INSERT INTO fetchmill.body (sha256, packing, data)
		SELECT sha256, packing, substr(coalesce($4::bytea, ''), (sum(size) OVER (ROWS UNBOUNDED PRECEDING))::integer - size + 1, size)
		FROM unnest($1::bytea[], $2::text[], $3::integer[]) AS b (sha256, packing, size)
		ON CONFLICT DO NOTHING`,
		column(bodies, func(b packedBody) []byte { return b.hash[:] }),
		column(bodies, func(b packedBody) string { return b.packing }),
		column(bodies, func(b packedBody) int { return len(b.data) }), data)
	return err
}
