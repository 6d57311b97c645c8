package outline

import (
	"cmp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
)

// Sizes are in characters.
type Sizes struct {
	// Max bounds a chunk, with its overlap. It must be positive.
	Max int
	// Min is the length that a chunk should reach, or a quarter of Max if that is less. A shorter section joins its neighbour.
	Min int
	// Overlap is the most that a chunk repeats of the one before it in its section. It must be at most half of Max.
	Overlap int
}

// Chunk is a piece of a page.
type Chunk struct {
	// Path has the titles of the headings above it, and then the terms of the definitions that it is part of.
	Path []string
	Text string
	// Start is where its own text, after any overlap, begins in the Markdown.
	Start int
	// Fragment opens the page at the innermost heading or term that holds Start, or a PDF at Page. It is empty if none does.
	Fragment string
	// Page is the PDF's page at Start, or 0.
	Page int
}

// Chunks cuts markdown at its headings, and a long section between its blocks. Definitions, paragraphs, code and tables
// stay whole where they fit; otherwise each piece of code gets its fences, and each piece of a table its header.
// A heading, term or caption stays with what it introduces.
// An edit moves no cut outside its own section, and the short ones beside it.
func Chunks(markdown string, anchors []fetch.Anchor, pages Pages, sizes Sizes) []Chunk {
	c := chunker{text: markdown, blocks: citedBlocks(markdown, anchors), sizes: sizes, least: min(sizes.Min, sizes.Max/4)}
	if len(c.blocks) == 0 {
		return nil
	}
	var chunks []Chunk
	for previous, start := c.before(0), c.before(0); start.block < len(c.blocks); {
		end := c.chunkEnd(start)
		if strings.TrimSpace(markdown[start.offset:end.offset]) != "" {
			chunks = append(chunks, Chunk{
				Path: c.path(start, end), Text: c.withOverlap(previous, start, end), Start: start.offset,
				Fragment: c.fragment(anchors, pages, start, end), Page: pages.At(start.offset),
			})
		}
		previous, start = start, end
	}
	return chunks
}

type chunker struct {
	text   string
	blocks []block
	sizes  Sizes
	// least is the length that a chunk should reach.
	least int
	// framed is the last block whose frame was needed, and lastFrame that frame.
	framed    *block
	lastFrame frame
}

// place is where one chunk ends and the next begins: at the start of a block, inside it, or after the last one.
type place struct{ block, offset int }

func (c *chunker) before(block int) place {
	if block == len(c.blocks) {
		return place{block, len(c.text)}
	}
	return place{block, c.blocks[block].start}
}

func (c *chunker) isInside(p place) bool { return p != c.before(p.block) }

// frameAt returns what must be repeated if a cut is made at p.
func (c *chunker) frameAt(p place) frame {
	if !c.isInside(p) {
		return frame{}
	}
	return c.frame(p.block)
}

func (c *chunker) frame(block int) frame {
	if b := &c.blocks[block]; b != c.framed {
		c.framed, c.lastFrame = b, frameOf(c.text, *b, c.sizes.Max-c.sizes.Overlap)
	}
	return c.lastFrame
}

// scopeAt returns the innermost definition that a cut at p divides, or else p's section.
func (c *chunker) scopeAt(p place) *scope {
	s := c.blocks[p.block].scope
	if s.depth > 0 && s.start == p.offset {
		return s.parent
	}
	return s
}

func (c *chunker) isShort(start, end int) bool { return fits(c.text[start:end], c.least-1) }

func (c *chunker) between(start, end place) string {
	return c.frameAt(start).head + trimEnd(c.text[start.offset:end.offset]) + c.frameAt(end).tail
}

// mayOverlap reports whether a chunk that begins at p continues a section.
func (c *chunker) mayOverlap(p place) bool {
	return c.sizes.Overlap > 0 && p != c.before(0) && c.blocks[p.block].kind != heading
}

// withOverlap returns the text from start to end, after as much of the previous chunk as may be repeated.
func (c *chunker) withOverlap(previous, start, end place) string {
	if !c.mayOverlap(start) {
		return c.between(start, end)
	}
	repeatable := c.text[previous.offset:start.offset]
	for budget := c.sizes.Overlap; budget > 0; {
		from := c.overlapStart(start.offset-suffixLen(repeatable, budget), start)
		text := c.between(from, end)
		excess := length(text) - c.sizes.Max // a repeated header or fence takes room too
		if excess <= 0 {
			return text
		}
		budget = min(budget, length(c.text[from.offset:start.offset])) - excess
	}
	return c.between(start, end)
}

// overlapStart returns the first place from earliest to start, and in start's section, at which text can begin.
func (c *chunker) overlapStart(earliest int, start place) place {
	i := start.block
	for i > 0 && c.blocks[i].start > earliest && c.blocks[i].kind != heading {
		i--
	}
	b, f := c.blocks[i], c.frame(i)
	if earliest <= b.start {
		return c.before(i)
	}
	if from, to := max(earliest, f.from-1), min(f.to, start.offset); from < to && b.kind != heading {
		if at := from + firstBreak(c.text[from:to], b.kind == prose); at < to {
			return place{i, at}
		}
	}
	if i == start.block {
		return start
	}
	return c.before(i + 1)
}

// path returns that of the innermost scope that holds a chunk, or of a definition of which it has only a piece.
// Leading headings, and short sections that have joined a longer one, do not count.
func (c *chunker) path(start, end place) []string {
	last := end.block
	if !c.isInside(end) {
		last--
	}
	body := c.blocks[start.block : last+1]
	for len(body) > 1 && body[0].kind == heading {
		body = body[1:]
	}
	common, found := body[0].scope, false
	for _, b := range body {
		switch section := b.scope.section(); {
		case c.isShort(section.start, section.end):
			if !found {
				common = shared(common, b.scope)
			}
		case b.kind == heading && len(body) > 1:
		case found:
			common = shared(common, b.scope)
		default:
			common, found = b.scope, true
		}
	}
	var path []string
	if common != nil {
		path = common.path
	}
	for _, edge := range [...]place{start, end} {
		if edge.block < len(c.blocks) {
			if s := c.scopeAt(edge); s.depth > 0 && len(s.path) > len(path) {
				path = s.path
			}
		}
	}
	return path
}

// fragment falls back on the anchor of a subheading that directly follows the chunk's first heading.
func (c *chunker) fragment(anchors []fetch.Anchor, pages Pages, start, end place) string {
	fragment := fragmentAt(anchors, pages, c.blocks[start.block], start.offset)
	for i := start.block; i+1 < end.block && c.blocks[i].kind == heading; i++ {
		fragment = cmp.Or(fragment, lastAnchor(anchors, start.offset, c.blocks[i+1].start))
	}
	return fragment
}
