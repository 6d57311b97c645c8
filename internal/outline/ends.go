package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cost ranks the places between blocks at which a chunk could end. The lowest wins, and of equals the last.
type cost int

const (
	// afterIntroduction parts a sentence such as "For example:" from what follows.
	afterIntroduction cost = 1
	// inDefinition counts once for each definition that the cut divides.
	inDefinition cost = 2
	// leavesFewWords makes a chunk that is too short, before the cut or after it. It is better to cut a paragraph.
	leavesFewWords cost = 100
	// afterTitle parts a heading, term or caption from what it introduces. It is better to cut even code.
	afterTitle cost = 200
	nowhere    cost = 300
)

// maxCaption is the longest paragraph, in characters, that counts as the caption of a table or listing below it.
const maxCaption = 200

// chunkEnd returns where the chunk that begins at start ends: with its section, or with the definition that it continues,
// or, if that is too far, at the place that costs least.
func (c *chunker) chunkEnd(start place) place {
	room := c.sizes.Max - length(c.frameAt(start).head)
	if c.mayOverlap(start) {
		room -= c.sizes.Overlap
	}
	best, lowest := start, nowhere
	within := c.scopeAt(start)
	i, end, left := start.block, start.offset, room
	for ; fits(c.text[end:c.blocks[i].end], left); i++ {
		left -= length(c.text[end:c.blocks[i].end])
		end = c.blocks[i].end
		next := c.before(i + 1)
		if next.block == len(c.blocks) {
			return next
		}
		if next.offset >= within.end {
			wantsMore := c.blocks[i].kind == heading || within.depth == 0 && c.isShort(start.offset, end)
			if within = c.scopeAt(next); !wantsMore && (!c.joinsPrevious(next) || !fits(c.text[end:within.end], left)) {
				return next
			}
		}
		if price := c.costAt(start, next); price <= lowest {
			best, lowest = next, price
		}
	}
	if lowest < leavesFewWords {
		return best
	}
	if inside, found := c.cutInside(start, i, room, lowest); found {
		return inside
	}
	return best
}

// joinsPrevious reports whether the rest of a scope, from p on, is a few words that are best added to the chunk before.
// A short section goes with the next one instead if that is its subsection, or is short too.
func (c *chunker) joinsPrevious(p place) bool {
	s := c.scopeAt(p)
	if !c.isShort(p.offset, s.end) {
		return false
	}
	i := p.block
	for i < len(c.blocks) && c.blocks[i].start < s.end {
		i++
	}
	if i == len(c.blocks) || c.blocks[p.block].kind != heading {
		return true
	}
	next := c.blocks[i].scope
	return i > p.block+1 && next.parent != s && !c.isShort(next.start, next.end)
}

func (c *chunker) costAt(start, end place) cost {
	last, next, s := c.blocks[end.block-1], c.blocks[end.block], c.scopeAt(end)
	price := cost(s.depth) * inDefinition
	text := shapeOf(c.text, last).text
	isLead := last.kind == prose && next.start < last.scope.end
	switch {
	case last.kind == heading, isLead && isBold(text),
		isLead && (next.kind == table || next.kind == code) && fits(text, maxCaption) && !endsSentence(text):
		return afterTitle
	case c.isShort(start.offset, last.end), c.isShort(end.offset, s.end):
		return price + leavesFewWords
	case !isLead, !strings.HasSuffix(text, ":") && (endsSentence(text) || !c.isShort(last.start, last.end) && !strings.HasPrefix(text, "![")):
		return price
	case !fits(c.text[next.start:next.end], c.sizes.Max):
		return price + leavesFewWords // the next block is cut anyway
	default:
		return price + afterIntroduction
	}
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return unicode.Is(unicode.Sentence_Terminal, last)
}

// cutInside returns a place inside block i, which does not fit into a chunk's room, or inside the block before it
// if only a few words would be left. It finds none if the alternative, a cut between blocks, is better.
func (c *chunker) cutInside(start place, i, room int, alternative cost) (place, bool) {
	// Leave enough for the next chunk.
	latest := c.blocks[i].scope.end
	latest -= suffixLen(c.text[start.offset:latest], c.least)
	if i > start.block && latest <= c.blocks[i].start && alternative < afterTitle {
		i--
	}
	b, f := c.blocks[i], c.frame(i)
	from := max(f.from, start.offset)
	limit := start.offset + prefixLen(c.text[start.offset:b.end], room-length(f.tail))
	if latest > from {
		limit = min(limit, latest)
	}
	limit = max(min(limit, f.to-suffixLen(c.text[:f.to], 1)), from)
	mayStayWhole := b.kind != prose && alternative < afterTitle && fits(c.text[b.start:b.end], c.sizes.Max)
	if alternative < nowhere && (mayStayWhole || fits(c.text[from:limit], c.least/2) || b.kind == heading) {
		return place{}, false
	}
	if limit == from {
		return place{i, from + prefixLen(c.text[from:], 1)}, true
	}
	return place{i, from + lastBreak(c.text[from:b.end], limit-from, b.kind == prose)}, true
}
