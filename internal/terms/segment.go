package terms

import (
	"math"
	"slices"
)

// EntryID names a page as it was once indexed.
type EntryID = int32

// blockBytes is the size at which a block takes no further key. Several fit in a page of Postgres.
const blockBytes = 1500

// Block lists, for some neighbouring keys, the pages that have each.
type Block struct {
	// Keys ascend. Ends says where each one's part of Entries and Weights ends.
	Keys []Key
	Ends []int32
	// Entries has the heaviest first, within each key.
	Entries []EntryID
	Weights []byte
}

// posting packs a key, how light it is in a page, and that page's place in its segment, so that they sort in this order.
type posting int64

const placeBits = 24

func newPosting(key Key, weight byte, place int) posting {
	return posting(key)<<32 | posting(math.MaxUint8-weight)<<placeBits | posting(place)
}

func (p posting) key() Key     { return Key(p >> 32) }
func (p posting) weight() byte { return math.MaxUint8 - byte(p>>placeBits) }
func (p posting) place() int   { return int(p & (1<<placeBits - 1)) }

// Segment is an inverted index of up to 16 million pages, while it is being built. The zero value is empty.
type Segment struct {
	Entries  []EntryID
	places   map[EntryID]int
	postings []posting
}

// Add puts a page in.
func (s *Segment) Add(id EntryID, page Entry) {
	for i, key := range page.Keys {
		s.postings = append(s.postings, newPosting(key, page.Weights[i], len(s.Entries)))
	}
	s.Entries = append(s.Entries, id)
}

// MergeOf returns a segment for these entries, to be filled by Merge with about this many postings.
func MergeOf(entries []EntryID, postings int) *Segment {
	s := &Segment{entries, make(map[EntryID]int, len(entries)), make([]posting, 0, postings)}
	for place, id := range entries {
		s.places[id] = place
	}
	return s
}

// Merge takes what a block of another segment says of this one's entries.
func (s *Segment) Merge(b Block) {
	at := int32(0)
	for i, key := range b.Keys {
		for ; at < b.Ends[i]; at++ {
			if place, kept := s.places[b.Entries[at]]; kept {
				s.postings = append(s.postings, newPosting(key, b.Weights[at], place))
			}
		}
	}
}

// Postings counts the distinct keys of each page.
func (s *Segment) Postings() int { return len(s.postings) }

// Blocks returns the segment as it is stored.
func (s *Segment) Blocks() (blocks []Block) {
	slices.Sort(s.postings)
	entries, weights := make([]EntryID, len(s.postings)), make([]byte, len(s.postings))
	var block Block
	start := 0
	for i, p := range s.postings {
		entries[i], weights[i] = s.Entries[p.place()], p.weight()
		end := i + 1
		last := end == len(s.postings)
		if !last && s.postings[end].key() == p.key() {
			continue
		}
		block.Keys, block.Ends = append(block.Keys, p.key()), append(block.Ends, int32(end-start))
		if last || 8*len(block.Keys)+5*(end-start) >= blockBytes {
			block.Entries, block.Weights = entries[start:end], weights[start:end]
			blocks, block, start = append(blocks, block), Block{}, end
		}
	}
	return blocks
}
