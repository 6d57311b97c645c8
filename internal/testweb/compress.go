package testweb

import (
	"io"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// Compress packs a body as gzip, deflate, raw-deflate, br or zstd.
func Compress(coding, body string) string {
	var packed strings.Builder
	var w io.WriteCloser
	switch coding {
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "deflate":
		w = zlib.NewWriter(&packed)
	case "raw-deflate":
		w, _ = flate.NewWriter(&packed, flate.BestSpeed)
	case "br":
		w = brotli.NewWriterLevel(&packed, brotli.BestSpeed)
	case "zstd":
		w, _ = zstd.NewWriter(&packed, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	default:
		panic("unknown coding " + coding)
	}
	_, _ = io.WriteString(w, body)
	_ = w.Close()
	return packed.String()
}
