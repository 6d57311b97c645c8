package classify

import (
	"golang.org/x/net/html"

	"github.com/fetchmill/fetchmill/internal/extract/blocks"
)

const (
	// Buckets is how many weights the tokens of each linear model share.
	Buckets = 1 << 15
	// Decay is how much of an element's near score passes to its children.
	Decay = 0.7

	// maxNameBytes is how much of an attribute is read, and maxWords how much of a block.
	maxNameBytes, maxWords = 160, 14
	hashStart, hashPrime   = 2166136261, 16777619
)

// Bags holds a list of hashed tokens for each element, or for each block.
type Bags struct {
	tokens []uint16
	ends   []int32
}

// Len returns the number of bags.
func (b *Bags) Len() int { return len(b.ends) }

// At returns the tokens of bag i.
func (b *Bags) At(i int) []uint16 {
	if i == 0 {
		return b.tokens[:b.ends[0]]
	}
	return b.tokens[b.ends[i-1]:b.ends[i]]
}

func (b *Bags) add(hash uint32) { b.tokens = append(b.tokens, bucket(hash)) }
func (b *Bags) end()            { b.ends = append(b.ends, int32(len(b.tokens))) }

func bucket(hash uint32) uint16 { return uint16((hash ^ hash>>15) % Buckets) }

func hashOf(seed uint32, s string) uint32 {
	for i := range len(s) {
		seed = (seed ^ uint32(s[i])) * hashPrime
	}
	return seed
}

// addNames adds the tokens of an element: its tag, and the words of the attributes that name it. It returns their roles.
func (b *Bags) addNames(n *html.Node, idIsAnchor bool) (roles role) {
	b.add(hashOf(hashStart+1, n.Data))
	if n.Data == "body" || n.Data == "html" {
		return 0 // their classes describe the page, not a part of it
	}
	for i := range n.Attr {
		switch value := n.Attr[i].Val; n.Attr[i].Key {
		case "id":
			if !idIsAnchor {
				roles |= b.addWords(value[:min(len(value), maxNameBytes)])
			}
		case "class", "role", "itemprop", "aria-label", "data-testid", "data-component":
			roles |= b.addWords(value[:min(len(value), maxNameBytes)])
		case "aria-hidden":
			b.add(hashOf(hashStart+2, value))
		}
	}
	return roles
}

// addWords splits names at punctuation, digits and camel case. Each name of several words is also one token.
func (b *Bags) addWords(names string) (roles role) {
	word, name, letters, words := uint32(hashStart), uint32(hashStart+3), 0, 0
	previous, start, named := byte(0), 0, role(0)
	for i := 0; i <= len(names); i++ {
		c := byte(' ')
		if i < len(names) {
			c = names[i]
		}
		isLetter := (c|0x20)-'a' < 26
		if letters > 0 && (!isLetter || c < 'a' && previous >= 'a') {
			if letters > 1 {
				b.add(word)
				// A short word beside a digit in a long name is part of a hash, as "ad" is in "a51ad9…".
				isHash := letters <= 3 && len(names) >= 32 && (c-'0' < 10 || i > letters && names[i-letters-1]-'0' < 10)
				if knownWords.roles[bucket(word)] != 0 && !isHash {
					named |= knownWords.hashes[word]
				}
			}
			word, letters, words = hashStart, 0, words+1
		}
		if isLetter {
			word, name, letters = (word^uint32(c|0x20))*hashPrime, (name^uint32(c|0x20))*hashPrime, letters+1
		} else if c <= ' ' {
			if words > 1 {
				b.add(name)
			}
			if named != 0 && !describesState(names[start:i]) {
				roles |= named
			}
			name, words, start, named = hashStart+3, 0, i+1, 0
		}
		previous = c
	}
	return roles
}

// addText adds the first words of a block, and its whole text as one token if it is short.
func (b *Bags) addText(page *blocks.Page, block *blocks.Block) {
	if block.Words <= 4 {
		b.add(block.Hash)
	}
	if block.NonLatin*2 > block.Characters {
		return
	}
	words := 0
	for _, leaf := range page.Leaves[block.Leaves.Start:block.Leaves.End] {
		if leaf.Node.Type != html.TextNode {
			continue
		}
		text, word := leaf.Node.Data, uint32(hashStart)
		for i := 0; i <= len(text); i++ {
			switch {
			case i < len(text) && text[i]-'0' < 10:
				word = (word ^ '0') * hashPrime
			case i < len(text) && ((text[i]|0x20)-'a' < 26 || text[i] >= 0xC3 && text[i] < 0xC6):
				word = (word ^ uint32(text[i]|0x20)) * hashPrime
			case word != hashStart:
				b.add(word)
				if word, words = hashStart, words+1; words == maxWords {
					return
				}
			}
		}
	}
}
