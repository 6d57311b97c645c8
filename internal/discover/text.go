package discover

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

// Novelty says what a page has added to its crawl's text. Jobs store the number.
type Novelty int16

// The degrees of novelty, least first. Zero is a job that has not ended.
const (
	// Unread is a page that could not be fetched, and so shows nothing.
	Unread Novelty = iota + 1
	// Backstage is one of the site's tools, such as a history, an edit form or a report. Its text does not count.
	Backstage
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

// Text is the prints of one page. It starts as a glance, which is enough where little hangs on it, and keeps the crawl of a manual cheap.
type Text struct {
	url  jobs.URL
	page *fetch.Page
	// whole is of all its text, and outline of the words that count. A glance at a long page has whole for both.
	whole, outline Print
	// sentences start with the title.
	sentences []sentence
	isFull    bool
}

// sentence has been seen if either print has. Only plain has the words that the page's URL has too.
type sentence struct {
	plain, withoutEcho uint64
	letters            int
}

const (
	// A glance takes glanceSentences from glanceBytes in the middle of the page. A full reading takes maxSentences.
	glanceBytes, glanceSentences, maxSentences = 600, 2, 512
	// Fewer new sentences and letters than these are a caption, such as a file's size. That is not enough for a tool's page,
	// nor for a doubtful one that asks not to be indexed, unless it is over a fifth of that page.
	captionSentences, captionLetters, noIndexShare = 4, 120, 5
)

// Glance takes a few prints of the page at u.
func Glance(u jobs.URL, page *fetch.Page) *Text {
	t := &Text{url: u, page: page, whole: wholePrint(page)}
	if len(page.Markdown) <= glanceBytes {
		t.read(page.Markdown, glanceSentences)
		return t
	}
	from := strings.LastIndexByte(page.Markdown[:len(page.Markdown)/2], '\n') + 1
	t.read(page.Markdown[from:min(from+glanceBytes, len(page.Markdown))], glanceSentences)
	t.outline = t.whole
	return t
}

// ReadInFull takes the prints of all the page.
func (t *Text) ReadInFull() {
	if !t.isFull {
		t.read(t.page.Markdown, maxSentences)
		t.isFull = true
	}
}

// read keeps the sentences with the lowest hashes, so that pages with the same text keep the same.
func (t *Text) read(markdown string, most int) {
	echoes := echoesOf(t.url)
	var found []sentence
	var outline uint64
	for words := range sentences(markdown) {
		if s := readPrints(words, echoes); s.withoutEcho != 0 {
			outline, found = mix(outline, s.withoutEcho), append(found, s)
		}
	}
	slices.SortFunc(found, func(a, b sentence) int { return cmp.Compare(a.plain, b.plain) })
	found = slices.Compact(found)

	// A post is new even after a list has shown all of it, since it has the title to itself.
	words, _ := readSentence(nil, t.page.Title)
	title := readPrints(words, echoes)
	title = sentence{plain: mix(title.plain, 1), withoutEcho: mix(title.withoutEcho, 1)}
	t.sentences, t.outline = slices.Concat([]sentence{title}, found[:min(len(found), most)]), printOf(mix(outline, 2))
}

// wholePrint hashes the title and the Markdown, but for the targets of links, which have the page's host and may have its session.
// Those of images count.
func wholePrint(page *fetch.Page) Print {
	digest := xxhash.New()
	_, _ = digest.WriteString(page.Title)
	for rest := page.Markdown; rest != ""; {
		var text, target string
		text, rest, _ = strings.Cut(rest, "](")
		target, rest, _ = strings.Cut(rest, ")")
		_, _ = digest.WriteString(text)
		if strings.Contains(text, "![") {
			_, _ = digest.WriteString(fileOf(target))
		}
	}
	return Print(digest.Sum64())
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

// Prints returns all that a crawl is to remember of the text. Some may come twice.
func (t *Text) Prints() []Print {
	prints := append(make([]Print, 0, 2+2*len(t.sentences)), t.whole, t.outline)
	for _, s := range t.sentences {
		prints = append(prints, printOf(s.withoutEcho))
		if t.isFull {
			prints = append(prints, printOf(s.plain))
		}
	}
	return prints
}

// Novelty judges the text of a page that a lead has brought. Seen reports whether another page has had a print.
func (t *Text) Novelty(lead Lead, seen func(Print) bool) Novelty {
	var unseen, letters int
	for _, s := range t.sentences {
		if !seen(printOf(s.withoutEcho)) && !(t.isFull && seen(printOf(s.plain))) {
			unseen, letters = unseen+1, letters+s.letters
		}
	}
	noIndex := t.page.Signals.NoIndex
	isTool := lead.Kind() == LeadTool || lead.Kind() == LeadRemote
	isSuspect := isTool || noIndex && lead.Kind() >= LeadDoubtful && unseen*noIndexShare < len(t.sentences)
	isSlight := isSuspect && unseen < captionSentences && letters < captionLetters
	switch {
	case seen(t.whole):
		return Copy
	case unseen > 0 && !isSlight && noIndex:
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
