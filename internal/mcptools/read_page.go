package mcptools

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/internal/outline"
	"github.com/fetchmill/fetchmill/jobs"
)

var readPageTool = tool{
	name: "read_page",
	description: "Read a web page, PDF or Office file as Markdown, a part at a time. The first choice for reading. Runs JavaScript if the page needs it. " +
		"On a long page, use outline, section or find instead of reading it all. " +
		"For more, repeat the call with version, and next_offset as offset.",
	hints:      readsWeb,
	newRequest: func() request { return new(readPage) },
	output:     reflect.TypeFor[readResult](),
}

type readPage struct {
	ownTool
	url, section, find string
	outline            bool
	version, offset    int64
	maxAge             maxAge
}

func (r *readPage) params() []param {
	return []param{
		address("url", &r.url, "Opens at its #fragment, if any").required(),
		flag("outline", &r.outline, false, "Only the headings"),
		text("section", &r.section, `Only this heading's section, or the definition of this term or function; "Parent > Title" picks among equal ones`),
		text("find", &r.find, "Only the passages with these words, best first"),
		number("version", &r.version, span{byDefault: unset}, "From an earlier result: read that stored copy, with no fetch"),
		number("offset", &r.offset, span{}, ""),
		r.maxAge.param(),
	}
}

// readResult is the result of read_page.
type readResult struct {
	FinalURL       string       `json:"final_url"`
	Title          string       `json:"title,omitempty"`
	FetchedAt      string       `json:"fetched_at"`
	Tier           jobs.Tier    `json:"tier"`
	SHA256         string       `json:"sha256,omitempty"`
	MarkdownSHA256 string       `json:"markdown_sha256"`
	Version        jobs.Edition `json:"version,omitempty"`
	// Partial says that the page is known to have more than its Markdown, and PartialReason why.
	Partial       bool               `json:"partial,omitempty"`
	PartialReason jobs.PartialReason `json:"partial_reason,omitempty"`
	KeptShare     float64            `json:"kept_share,omitempty"`
	// Size and all offsets are in bytes of the whole Markdown, but those of find count passages.
	Size       int       `json:"size"`
	NextOffset int       `json:"next_offset,omitempty"`
	Note       string    `json:"note,omitempty"`
	Outline    []heading `json:"outline,omitzero"`
	Passages   []passage `json:"passages,omitzero"`
	Markdown   string    `json:"markdown,omitempty"`
}

func (r *readPage) answer(ctx context.Context, s *Server) (reply, error) {
	if r.outline && r.find != "" {
		return reply{}, invalid("give either outline or find")
	}
	page, err := r.page(ctx, s)
	if err != nil {
		return reply{}, err
	}
	read, err := r.read(page)
	return jsonReply(read), err
}

// page returns the version that is asked for. A caller who pages on and names none means the latest.
func (r *readPage) page(ctx context.Context, s *Server) (operator.Page, error) {
	if r.version > 0 || r.offset > 0 && r.maxAge == unset && s.options.Selector == "" {
		u, failure := jobs.ParseURL(r.url)
		if failure != nil {
			return operator.Page{}, failure
		}
		wanted := jobs.Edition(max(r.version, 0))
		page, err := withClient(ctx, s, func(ctx context.Context, c *operator.Client) (operator.Page, error) {
			return c.Store.Corpus.PublicVersion(ctx, u, wanted.Version())
		})
		if err == nil && wanted != 0 && wanted != page.Edition {
			return page, jobs.Fail(codeNotFound, "version %d has been extracted again, so its offsets no longer hold; read version %d from its start", wanted, page.Edition)
		} else if !errors.Is(err, fetchmill.ErrNotFound) {
			return page, err
		} else if r.version > 0 {
			return page, jobs.Fail(codeNotFound, "this URL has no version %d; leave version out to fetch the page", r.version)
		}
	}
	result, err := s.fetch(ctx, jobRequest{Input: r.url, Options: r.maxAge.applyTo(s.options)})
	if err != nil {
		return operator.Page{}, err
	}
	return operator.Page{Row: result.Row(), Anchors: result.Page.Anchors, Edition: result.Edition}, nil
}

func (r *readPage) read(page operator.Page) (readResult, error) {
	out := readResult{
		FinalURL: clip(string(page.FinalURL), longestText), Title: clip(orZero(page.Title), longestTitle),
		FetchedAt: timestamp(page.FetchedAt), Tier: page.Tier, SHA256: orZero(page.SHA256), MarkdownSHA256: page.MarkdownSHA256,
		Version: page.Edition, Size: len(page.Markdown),
		Partial: page.Partial, PartialReason: orZero(page.PartialReason), KeptShare: math.Round(100*float64(orZero(page.KeptShare))) / 100,
	}
	p := part{markdown: page.Markdown, anchors: page.Anchors, pages: outline.PagesOf(page.ContentType, page.Anchors), end: len(page.Markdown)}
	if fragment := fragmentOf(r.url); fragment != "" && r.section == "" && r.find == "" && !r.outline && r.offset == 0 {
		p.start, out.Note = p.open(fragment)
	}
	if r.section != "" {
		var failure *jobs.Failure
		if p, out.Note, failure = p.section(r.section); failure != nil {
			return out, failure
		}
	}
	if r.find != "" {
		return out, out.showPassages(p, r.find, int(r.offset))
	}
	if r.offset > 0 && r.offset >= int64(p.end) {
		return out, invalid("offset %d is past the end, which is at %d", r.offset, p.end)
	}
	isFirst := int(r.offset) <= p.start
	for p.start = max(p.start, int(r.offset)); p.start > 0 && !utf8.RuneStart(p.markdown[p.start]); {
		p.start--
	}
	if r.outline {
		out.showOutline(p)
	} else {
		out.showMarkdown(p, isFirst)
	}
	return out, nil
}

// showMarkdown adds the main headings to the first of several parts, so that the reader can skip.
func (out *readResult) showMarkdown(p part, isFirst bool) {
	text := p.text()
	if fitting(text, roomIn(out)) == len(text) {
		out.Markdown = text
		return
	}
	if isFirst {
		if headings, _ := shallow(p.headings(), maxReply/5); len(headings) > 1 {
			out.Outline = leading(headings, maxReply/5)
		}
	}
	out.Markdown = toLastBreak(text[:fitting(text, roomIn(out))])
	out.NextOffset = p.start + len(out.Markdown)
}

// toLastBreak cuts text after a paragraph, or failing that a line or a word, in its second half.
func toLastBreak(text string) string {
	for _, separator := range []string{"\n\n", "\n", " "} {
		if i := strings.LastIndex(text, separator); i > len(text)/2 {
			return text[:i+len(separator)]
		}
	}
	return text
}

func (out *readResult) note(text string) { out.Note = strings.TrimSpace(out.Note + " " + text) }
