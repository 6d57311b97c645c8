package httpfetch

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// coding is a Content-Encoding.
type coding string

const (
	gzipCoding    coding = "gzip"
	deflateCoding coding = "deflate"
	brotliCoding  coding = "br"
	zstdCoding    coding = "zstd"

	maxCodings = 3
	// maxZstdWindow is the limit of RFC 9659.
	maxZstdWindow = 8 << 20
)

// parseCodings returns the codings in the order in which to undo them.
// Like a browser, it ignores what origins put there by mistake, such as none or utf-8.
func parseCodings(header []string) []coding {
	var codings []coding
	for name := range strings.SplitSeq(strings.ToLower(strings.Join(header, ",")), ",") {
		switch c := coding(strings.TrimPrefix(strings.TrimSpace(name), "x-")); c {
		case gzipCoding, deflateCoding, brotliCoding, zstdCoding:
			codings = append(codings, c)
		}
	}
	slices.Reverse(codings)
	return codings
}

// decoder holds decompressors, which are dear to make, from one body to the next.
type decoder struct {
	gzip   gzip.Reader
	brotli brotli.Reader
	zstd   *zstd.Decoder
	// irregular says that a gzip stream was followed by another, or by junk.
	irregular bool
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decode undoes the codings until the source ends or most bytes are out, and returns those also beside an error.
// regular says that nothing followed the first gzip stream.
func decode(source flate.Reader, codings []coding, most int64) (decoded []byte, regular bool, err error) {
	if len(codings) > maxCodings {
		return nil, false, fmt.Errorf("it is compressed more than %d times over", maxCodings)
	}
	last, outerErr := codings[len(codings)-1], new(error)
	for _, outer := range codings[:len(codings)-1] {
		layer, err := new(decoder).open(source, outer)
		if err != nil {
			return nil, false, fmt.Errorf("bad %s data: %w", outer, err)
		}
		// An inner layer is bounded too, or it could run on for gigabytes that yield nothing.
		source = bufio.NewReader(io.LimitReader(watched{layer, outerErr}, 2*most+smallBody))
	}
	d := decoders.Get().(*decoder)
	reader, err := d.open(source, last)
	if err == nil {
		decoded, err = readUpTo(reader, most)
	}
	if err = cmp.Or(err, *outerErr); err != nil {
		return decoded, false, fmt.Errorf("bad %s data: %w", last, err)
	}
	regular = !d.irregular
	if regular && int64(len(decoded)) < min(most, maxPooledBuffer) { // it came to a clean end, with a small window
		decoders.Put(d)
	}
	return decoded, regular, nil
}

// watched notes its reader's fault, since a decompressor takes a cut between two frames for the end.
type watched struct {
	io.Reader
	fault *error
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		*w.fault = err
	}
	return n, err
}

func (d *decoder) open(source flate.Reader, c coding) (io.Reader, error) {
	switch c {
	case gzipCoding:
		members := &gzipMembers{d, source}
		return members, members.next()
	case deflateCoding:
		return openDeflate(source)
	case brotliCoding:
		return &d.brotli, d.brotli.Reset(source)
	default:
		if d.zstd == nil {
			// These options cannot fail. With no concurrency it starts no goroutine.
			d.zstd, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		}
		return d.zstd, d.zstd.Reset(source)
	}
}

// gzipMembers reads gzip streams one after the other, and ignores junk after a whole one.
type gzipMembers struct {
	*decoder
	source flate.Reader
}

func (g *gzipMembers) next() error {
	err := g.gzip.Reset(g.source)
	g.gzip.Multistream(false)
	return err
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	n, err := g.gzip.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if err = g.next(); !errors.Is(err, io.EOF) {
		g.irregular = true
	}
	if errors.Is(err, gzip.ErrHeader) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return n, err
}

// openDeflate takes the zlib wrapping that the standard asks for, and the raw stream that some origins send.
func openDeflate(source io.Reader) (io.Reader, error) {
	var head [2]byte
	if _, err := io.ReadFull(source, head[:]); err != nil {
		return nil, err
	}
	whole := io.MultiReader(bytes.NewReader(head[:]), source)
	if head[0]&0x8f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
		return zlib.NewReader(whole)
	}
	return flate.NewReader(whole), nil
}
