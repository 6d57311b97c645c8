package browser

import (
	"container/list"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// maxDownloadWait is how long a page waits for a file that another page is downloading.
const maxDownloadWait = 3 * time.Second

// assetKey names a script or style sheet, as one visitor gets it on the pages of one site.
type assetKey struct {
	visitor visitor
	site    jobs.Site
	url     string
	// origin is the request's header of that name.
	origin string
}

// asset is a stored response, which never changes.
type asset struct {
	key     assetKey
	headers fetch.Headers
	body    []byte
	expires time.Time
}

// cache keeps scripts and style sheets by the rules of a shared cache (RFC 9111), and drops the least recently used.
// It outlives windows and browsers.
type cache struct {
	capacity int

	mu     sync.Mutex
	size   int
	byKey  map[assetKey]*list.Element
	recent list.List
	// downloads holds a channel for each file that a page is asking for, which is closed when it is done.
	downloads map[assetKey]chan struct{}
}

func newCache(capacity int) *cache {
	return &cache{capacity: capacity, byKey: map[assetKey]*list.Element{}, downloads: map[assetKey]chan struct{}{}}
}

// find returns the stored response, fresh or not, or nil. Unless it is fresh, the caller asks the origin
// and calls done after it has stored the answer, so that pages which open together download a file once.
func (c *cache) find(ctx context.Context, key assetKey) (found *asset, done func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if download := c.downloads[key]; download != nil {
		c.mu.Unlock()
		select {
		case <-download:
		case <-ctx.Done():
		case <-time.After(maxDownloadWait):
		}
		c.mu.Lock()
	}
	if element := c.byKey[key]; element != nil {
		c.recent.MoveToFront(element)
		found, _ = element.Value.(*asset)
	}
	if found != nil || c.downloads[key] != nil {
		return found, func() {}
	}
	download := make(chan struct{})
	c.downloads[key] = download
	return nil, sync.OnceFunc(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.downloads, key)
		close(download)
	})
}

// largest is the size of the largest body that is stored.
func (c *cache) largest() int { return min(c.capacity/2, maxBodyKept) }

func (c *cache) store(a *asset) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.byKey[a.key]; old != nil {
		c.remove(old)
	}
	c.byKey[a.key] = c.recent.PushFront(a)
	c.size += a.size()
	for c.size > c.capacity {
		c.remove(c.recent.Back())
	}
}

func (c *cache) remove(element *list.Element) {
	a, _ := c.recent.Remove(element).(*asset)
	delete(c.byKey, a.key)
	c.size -= a.size()
}

func (a *asset) size() int {
	const bookkeeping = 1024
	size := bookkeeping + len(a.body) + len(a.key.url)
	for name, value := range a.headers {
		size += len(name) + len(value)
	}
	return size
}

// keyedHeaders are the request headers that are the same for all requests with one assetKey.
var keyedHeaders = []string{"accept", "accept-encoding", "accept-language", "origin", "user-agent"}

// newAsset returns a response that still lacks its body, or nil if it may not be stored or could never be used.
// No lifetime is guessed: a file that states none is checked with its origin each time.
func newAsset(key assetKey, headers fetch.Headers, now time.Time) *asset {
	control := directives(headers["cache-control"])
	has := func(name string) bool { _, found := control[name]; return found }
	for name := range directives(headers["vary"]) {
		if !slices.Contains(keyedHeaders, name) {
			return nil
		}
	}
	a := &asset{key: key, headers: maps.Clone(headers), expires: now}
	for _, name := range []string{"content-encoding", "content-length", "transfer-encoding", "age"} {
		delete(a.headers, name)
	}
	if !has("no-cache") {
		a.expires = now.Add(lifetime(control, headers, now) - seconds(headers["age"]))
	}
	if has("no-store") || has("private") || !a.isFresh(now) && len(a.conditions()) == 0 {
		return nil
	}
	return a
}

func (a *asset) isFresh(now time.Time) bool { return now.Before(a.expires) }

// conditions are the headers that ask whether the file has changed.
func (a *asset) conditions() map[string]string {
	conditions := map[string]string{"If-None-Match": a.headers["etag"], "If-Modified-Since": a.headers["last-modified"]}
	maps.DeleteFunc(conditions, func(_, value string) bool { return value == "" })
	return conditions
}

// renewed returns the asset as a 304 with these headers leaves it, or nil if it may no longer be stored.
func (a *asset) renewed(headers fetch.Headers, now time.Time) *asset {
	merged := maps.Clone(a.headers)
	for _, name := range []string{"cache-control", "expires", "date", "age", "etag"} {
		if value, sent := headers[name]; sent {
			merged[name] = value
		}
	}
	next := newAsset(a.key, merged, now)
	if next != nil {
		next.body = a.body
	}
	return next
}

// lifetime takes the shorter of the two ages, since the file is kept for browsers and shared among them.
func lifetime(control map[string]string, headers fetch.Headers, now time.Time) time.Duration {
	if age, stated := control["max-age"]; stated {
		if shared, stated := control["s-maxage"]; stated {
			return min(seconds(age), seconds(shared))
		}
		return seconds(age)
	}
	expires, err := http.ParseTime(headers["expires"])
	if err != nil {
		return 0
	}
	if date, err := http.ParseTime(headers["date"]); err == nil {
		now = date
	}
	return expires.Sub(now)
}

func seconds(value string) time.Duration {
	n, _ := strconv.ParseUint(value, 10, 31) // too large a number gives the largest
	return time.Duration(n) * time.Second    //nolint:gosec // 31 bits
}

// directives reads a list such as "public, max-age=60".
func directives(header string) map[string]string {
	found := map[string]string{}
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		if name, value, _ := strings.Cut(strings.TrimSpace(item), "="); name != "" {
			found[name] = strings.Trim(value, `"`)
		}
	}
	return found
}
