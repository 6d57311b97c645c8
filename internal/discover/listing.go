package discover

import (
	"bytes"
	"compress/gzip"
	"io"
	"iter"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// MaxListingEntries is the limit of the sitemap protocol, and holds for every kind of listing.
const MaxListingEntries = 50_000

// The reasons for which a listing fails as no_content.
const (
	ReasonNotListing    jobs.Reason = "not_a_listing"
	ReasonBrokenListing jobs.Reason = "broken_listing"
)

const (
	robotsPath = "/robots.txt"
	maxZipped  = 2
)

// ListingStart returns what --sitemap fetches first: for a site's root, its robots.txt.
func ListingStart(u jobs.URL) jobs.URL {
	if u.Target() == "/" {
		return jobs.URL(u.Origin() + robotsPath)
	}
	return u
}

// List returns the entries of the listing that was asked for at source, each once. It judges by the
// bytes, whatever the declared type. A failure may stand beside the entries read before the fault.
func (r *Rules) List(source jobs.URL, response *fetch.Response) ([]jobs.Entry, *jobs.Failure) {
	l := &listing{rules: r, base: response.URL, seen: map[string]bool{}}
	if l.base == "" {
		l.base = source
	}
	text, hadBOM, cut := unpack(response.Body)
	var failure *jobs.Failure
	switch {
	case source.Path() == robotsPath:
		failure = l.readRobots(text)
	case isMarkup(text):
		failure = l.readXML(text, hadBOM)
	case cut != nil:
		failure = l.readText(text[:bytes.LastIndexByte(text, '\n')+1]) // half a line is half a URL
	default:
		failure = l.readText(text)
	}
	if cut != nil {
		failure = cut
	}
	return l.entries, failure
}

// unpack returns as much of a body's text as can be had, and why that is not all.
func unpack(body fetch.Body) (text []byte, hadBOM bool, cut *jobs.Failure) {
	text = body.Bytes
	whole := body.Complete
	for i := 0; i < maxZipped && bytes.HasPrefix(text, gzipMagic); i++ {
		var err error
		if text, err = unzip(text); err != nil {
			cut = unreadable(ReasonBrokenListing, "the listing's gzip data is broken: %v", err)
		}
		whole = whole && len(text) <= jobs.MaxListingBytes
	}
	if !whole || len(text) > jobs.MaxListingBytes {
		cut = jobs.Fail(jobs.TooLarge, "the listing is over the sitemap protocol's 50 MiB; only its start was read")
	}
	text = text[:min(len(text), jobs.MaxListingBytes)]
	if hadBOM = len(text) > 0 && text[0] >= 0xef; hadBOM {
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return bytes.TrimLeft(text, " \t\r\n"), hadBOM, cut
}

var gzipMagic = []byte("\x1f\x8b")

// unzip reads gzip members until they end, break, or pass jobs.MaxListingBytes. Junk after the last does no harm.
func unzip(data []byte) ([]byte, error) {
	var text bytes.Buffer
	var member gzip.Reader
	for rest := bytes.NewBuffer(data); bytes.HasPrefix(rest.Bytes(), gzipMagic) && text.Len() <= jobs.MaxListingBytes; {
		if err := member.Reset(rest); err != nil {
			return text.Bytes(), err
		}
		member.Multistream(false)
		if _, err := text.ReadFrom(io.LimitReader(&member, int64(jobs.MaxListingBytes+1-text.Len()))); err != nil {
			return text.Bytes(), err
		}
	}
	return text.Bytes(), nil
}

// isMarkup tells XML and HTML from an llms.txt, which may well open with a tag or a comment of its own.
func isMarkup(text []byte) bool { return markupStart.Match(text[:min(len(text), 4096)]) }

var markupStart = regexp.MustCompile(`(?is)^(?:<!--.*?-->\s*)*<(?:\?xml|!doctype|(?:\w+:)?(?:html|head|body|urlset|sitemapindex|rss|rdf|feed)\b)`)

func unreadable(reason jobs.Reason, format string, args ...any) *jobs.Failure {
	failure := jobs.Fail(jobs.NoContent, format, args...)
	failure.Reason = reason
	return failure
}

// listing gathers the entries of one listing.
type listing struct {
	rules   *Rules
	base    jobs.URL
	entries []jobs.Entry
	seen    map[string]bool
	// read counts entries before any filter.
	read int
}

// add keeps an entry that is no URL as it is, so that it becomes a failed job and is not lost in silence.
func (l *listing) add(base jobs.URL, ref string, kind jobs.Kind) *jobs.Failure {
	if ref = strings.TrimSpace(ref); ref == "" {
		return nil
	}
	if l.read++; l.read > MaxListingEntries {
		return jobs.Fail(jobs.TooLarge, "the listing has more than the sitemap protocol's %d entries; only those were read", MaxListingEntries)
	}
	entry := jobs.Entry{Kind: kind}
	switch u, failure := base.Resolve(ref); {
	case failure != nil:
		entry.Input = jobs.CleanText(ref[:min(len(ref), jobs.MaxURLLength+1)])
	case kind == jobs.KindListing:
		entry.Input = string(u)
	case l.rules.filteredBy(u) == "":
		entry.Input = string(StripParams(u, l.rules.options.StripParams))
	default:
		return nil
	}
	if !l.seen[entry.Input] {
		l.seen[entry.Input] = true
		l.entries = append(l.entries, entry)
	}
	return nil
}

func lines(text []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

var sitemapLine = regexp.MustCompile(`(?i)^\s*site-?map\s*:\s*([^\s#]+)`)

func (l *listing) readRobots(text []byte) *jobs.Failure {
	for line := range lines(text) {
		if match := sitemapLine.FindSubmatch(line); match != nil {
			if failure := l.add(l.base, string(match[1]), jobs.KindListing); failure != nil {
				return failure
			}
		}
	}
	return nil
}

var (
	// urlLine is a line of a text sitemap, or an item of a list that starts with a bare URL.
	urlLine = regexp.MustCompile(`^(?i)(https?://.*)|^[-*+]\s+(?:[^\[\]]*?:\s+)?<?(https?://[^\s<>]*[^\s<>:,.])`)
	// markdownLink is a link or an image, whose URL may hold one level of parentheses.
	markdownLink = regexp.MustCompile(`(!?)\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*(?:<([^<>]*)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+"[^"]*")?\s*\)`)
)

// readText reads a text sitemap or an llms.txt.
func (l *listing) readText(text []byte) *jobs.Failure {
	inFence := false
	for line := range lines(text) {
		line = bytes.TrimSpace(line)
		if bytes.HasPrefix(line, []byte("```")) || bytes.HasPrefix(line, []byte("~~~")) {
			inFence = !inFence
		}
		if inFence {
			continue
		}
		for _, ref := range refsInLine(line) {
			var kind jobs.Kind
			if path.Base(ref) == "llms.txt" {
				kind = jobs.KindListing
			}
			if failure := l.add(l.base, ref, kind); failure != nil {
				return failure
			}
		}
	}
	if l.read == 0 {
		return unreadable(ReasonNotListing, "the body lists no URL: it is no sitemap, feed or llms.txt")
	}
	return nil
}

func refsInLine(line []byte) (refs []string) {
	if match := urlLine.FindSubmatch(line); match != nil {
		return []string{string(match[1]) + string(match[2])}
	}
	for _, match := range markdownLink.FindAllSubmatch(line, MaxListingEntries+1) {
		ref := string(match[2]) + string(match[3])
		if isImage := len(match[1]) > 0; !isImage && !strings.HasPrefix(ref, "#") && !strings.HasPrefix(ref, "mailto:") {
			refs = append(refs, ref)
		}
	}
	return refs
}
