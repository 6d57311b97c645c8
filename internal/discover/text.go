package discover

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// Novelty says what a page has added to its crawl's text. Jobs store the number.
type Novelty int16

// The degrees of novelty, least first. Zero is a job that has not ended.
const (
	// Unread is a page that could not be fetched, and so shows nothing.
	Unread Novelty = iota + 1
	// Copy has the text of an earlier page, or none.
	Copy
	// Echo differs from an earlier page only in dates, ages, hashes, and what its own URL says.
	Echo
	// Rearranged has only sentences that the crawl has seen, but no page with just these.
	Rearranged
	// Unindexed is Novel, but asks not to be indexed. So do a site's tools, but also staging sites and fresh wiki pages.
	Unindexed
	// Novel has a sentence, a row or a title that the crawl has not seen.
	Novel
)

// IsNew reports whether the page has brought new text.
func (n Novelty) IsNew() bool { return n >= Unindexed }

// A Print is a hash of some text, by which a crawl knows it again.
type Print int64

// Text is the prints of one page.
type Text struct {
	// whole is of all its words, and outline of those that count.
	whole, outline Print
	// The title comes first. The others are in the order of their hashes, so that any start of them is a fair sample.
	sentences []sentence
	noIndex   bool
}

// sentence has been seen if either print has. Only plain has the words that the page's URL has too.
type sentence struct {
	plain, withoutEcho uint64
	letters            int
}

const (
	// maxSentences is how many of a page's sentences are compared, and glanceSentences how many where little hangs on it.
	maxSentences, glanceSentences = 512, 6
	// Fewer new sentences and letters than these are a caption, such as a file's size. That is not enough for a tool's page,
	// nor for a doubtful one that asks not to be indexed, unless it is over a fifth of that page.
	captionSentences, captionLetters, noIndexShare = 4, 120, 5
)

// ReadText takes the prints of the page at u.
func ReadText(u jobs.URL, page *jobs.Page) *Text {
	echoes := echoesOf(u)
	t := &Text{noIndex: page.Signals.NoIndex}
	var whole, outline uint64
	for words := range sentences(page.Markdown) {
		for _, w := range words {
			whole = mix(whole, w.hash)
		}
		if s := readPrints(words, echoes); s.withoutEcho != 0 {
			outline = mix(outline, s.withoutEcho)
			t.sentences = append(t.sentences, s)
		}
	}
	slices.SortFunc(t.sentences, func(a, b sentence) int { return cmp.Compare(a.plain, b.plain) })
	t.sentences = slices.Compact(t.sentences)

	// A post is new even after a list has shown all of it, since it has the title to itself.
	words, _ := readSentence(nil, page.Title)
	title := readPrints(words, echoes)
	title = sentence{plain: mix(title.plain, 1), withoutEcho: mix(title.withoutEcho, 1)}
	t.sentences = slices.Concat([]sentence{title}, t.sentences[:min(len(t.sentences), maxSentences)])
	t.whole, t.outline = printOf(mix(mix(whole, title.plain), 2)), printOf(mix(outline, 3))
	return t
}

func readPrints(words []word, echoes []uint64) (s sentence) {
	for i, w := range words {
		if tellsTime(words, i) {
			continue
		}
		s.plain, s.letters = mix(s.plain, w.hash), s.letters+len(w.text)
		if !slices.Contains(echoes, w.hash) {
			s.withoutEcho = mix(s.withoutEcho, w.hash)
		}
	}
	return s
}

// echoesOf returns the words of a URL, and the neighbours of its numbers, by which a page names the next.
func echoesOf(u jobs.URL) (hashes []uint64) {
	const maxEchoWords = 64
	words, _ := readSentence(nil, strings.ReplaceAll(unescape(string(u[len(u.Origin()):])), "/", " "))
	for _, w := range words[:min(len(words), maxEchoWords)] {
		hashes = append(hashes, w.hash)
		if n := w.number(); n >= 0 {
			hashes = append(hashes, hashOf(strconv.Itoa(n-1)), hashOf(strconv.Itoa(n+1)))
		}
	}
	return hashes
}

// printOf spreads a sample of the lowest hashes over all values.
func printOf(hash uint64) Print { return Print(bits.ReverseBytes64(hash)) }

// Whole is equal for pages with the same words.
func (t *Text) Whole() Print { return t.whole }

// Glance returns a small sample of the text.
func (t *Text) Glance() *Text {
	sample := *t
	sample.sentences = t.sentences[:min(len(t.sentences), glanceSentences)]
	return &sample
}

// Prints returns all that a crawl is to remember of the text. Some may come twice.
func (t *Text) Prints() []Print {
	prints := append(make([]Print, 0, 2+2*len(t.sentences)), t.whole, t.outline)
	for _, s := range t.sentences {
		prints = append(prints, printOf(s.plain), printOf(s.withoutEcho))
	}
	return prints
}

// Novelty judges the text of a page that a lead has brought. Seen reports whether another page has had a print.
func (t *Text) Novelty(lead Lead, seen func(Print) bool) Novelty {
	var unseen, letters int
	for _, s := range t.sentences {
		if !seen(printOf(s.plain)) && !seen(printOf(s.withoutEcho)) {
			unseen, letters = unseen+1, letters+s.letters
		}
	}
	isSuspect := lead.Kind() == LeadTool || lead.Kind() == LeadRemote || t.noIndex && lead.Kind() >= LeadDoubtful && unseen*noIndexShare < len(t.sentences)
	isSlight := isSuspect && unseen < captionSentences && letters < captionLetters
	switch {
	case seen(t.whole):
		return Copy
	case unseen > 0 && !isSlight && t.noIndex:
		return Unindexed
	case unseen > 0 && !isSlight:
		return Novel
	case seen(t.outline):
		return Echo
	default:
		return Rearranged
	}
}

// NoveltyOfFailure counts a page that is missing, forbidden or empty as a copy. A fault that may pass says nothing,
// and no failure shows two hosts to be one.
func NoveltyOfFailure(lead Lead, failure *jobs.Failure) Novelty {
	if failure == nil || failure.Retryable() || failure.Code == jobs.BlockedURL || lead.Kind() == LeadTwin {
		return Unread
	}
	return Copy
}
