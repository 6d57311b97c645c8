package model

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/textproto"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/export"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// latestCheck are the columns that a feed need not follow.
var latestCheck = []string{"fetched_at", "headers", "sha256", "bytes"}

// record is a row of an export, in any format.
type record map[string]any

// holdings are the records that a consumer has, as JSON, by URL or file.
type holdings map[string][]string

// consumer keeps a copy by applying the feed, as a user's index would.
type consumer struct {
	export.Options
	client *operator.Client
	// dir takes its files.
	dir  string
	held holdings
}

func (c *consumer) String() string {
	return fmt.Sprintf("%s%s of batch %q, site %q, where %q, no duplicates %t, no opt-outs %t",
		c.Format, c.Out, c.Batch, c.Site, c.Where, c.DropDuplicates, c.DropOptedOut)
}

// pull applies the changes since its last pull. Where it is told to, it starts again with a whole export.
func (c *consumer) pull(ctx context.Context) error {
	if c.ChangedSince.IsZero() {
		c.held = holdings{}
		if err := errors.Join(os.RemoveAll(c.dir), os.Mkdir(c.dir, 0o700)); err != nil {
			return err
		}
	}
	asked := c.Options
	asked.Out = filepath.Join(c.dir, "out"+c.Out)
	summary, err := export.Run(ctx, c.client, asked, nil)
	refusal, _ := errors.AsType[*fetchmill.OptionError](err)
	switch {
	case errors.Is(err, fetchmill.ErrNotFound): // its batch is pruned, or not yet made
		c.ChangedSince, c.held = time.Time{}, holdings{}
		return nil
	case refusal != nil && refusal.Option == "changed-since":
		c.ChangedSince = time.Time{}
		return c.pull(ctx)
	case err != nil:
		return err
	}
	c.ChangedSince = summary.Watermark
	if c.Format == export.Markdown {
		c.held, err = readFolder(asked.Out)
		return err
	}
	records, err := readRecords(asked.Out)
	c.held.apply(records)
	return err
}

// apply treats an upsert as an index does: a record that it has already is replaced by its key.
func (h holdings) apply(records []record) {
	for _, r := range records {
		url, op := r["url"].(string), r["op"]
		if op == "delete" {
			delete(h, url)
			continue
		}
		for _, column := range append(latestCheck, "op") {
			delete(r, column)
		}
		encoded, _ := json.Marshal(r) // plain data
		if _, isChunk := r["id"]; !isChunk {
			h[url] = nil
		}
		h[url] = slices.Compact(slices.Sorted(slices.Values(append(h[url], string(encoded)))))
	}
}

func readRecords(path string) ([]record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	switch filepath.Ext(path) {
	case ".parquet":
		rows := parquet.NewReader(bytes.NewReader(data))
		return readAll(func(r record) error { return rows.Read(new(map[string]any(r))) })
	case ".warc":
		return readWARC(bufio.NewReader(bytes.NewReader(data)))
	default:
		lines := json.NewDecoder(bytes.NewReader(data))
		return readAll(func(r record) error { return lines.Decode(&r) })
	}
}

// readAll passes over a record that next leaves empty.
func readAll(next func(record) error) (records []record, err error) {
	for {
		r := record{}
		switch err := next(r); {
		case errors.Is(err, io.EOF):
			return records, nil
		case err != nil:
			return nil, err
		case len(r) > 0:
			records = append(records, r)
		}
	}
}

func readWARC(in *bufio.Reader) ([]record, error) {
	lines := textproto.NewReader(in)
	return readAll(func(r record) error {
		if _, err := lines.ReadLine(); err != nil { // the version
			return err
		}
		header, err := lines.ReadMIMEHeader()
		if err != nil {
			return err
		}
		length, err := strconv.Atoi(header.Get("Content-Length"))
		if err != nil {
			return err
		}
		block := make([]byte, length+len("\r\n\r\n"))
		_, err = io.ReadFull(in, block)
		switch url, text := header.Get("WARC-Target-URI"), block[:length]; header.Get("WARC-Type") {
		case "conversion":
			r["url"], r["markdown"] = url, string(text)
		case "metadata":
			r["url"], r["op"] = url, string(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("op:"))))
		}
		return err
	})
}

var latestCheckLine = regexp.MustCompile(`(?m)^(fetched_at|sha256): .*\n`)

func readFolder(dir string) (holdings, error) {
	files := holdings{}
	return files, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = []string{latestCheckLine.ReplaceAllString(string(text), "")}
		return err
	})
}
