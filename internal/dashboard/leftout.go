package dashboard

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// wholePage extracts all that is visible from a page's stored bytes. It returns nil if they are gone.
func (s *Server) wholePage(ctx context.Context, page operator.Page) (*fetch.Page, error) {
	response, err := s.Client.Store.Corpus.Response(ctx, page.Visit)
	if errors.Is(err, operator.ErrNoBytes) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.Extract(ctx, response, jobs.Extraction{Extractor: jobs.ExtractFull}).Page, ctx.Err()
}

var itemNumber = regexp.MustCompile(`^[\s>]*\d+[.)] `)

// wordingOf leaves out what depends on a line's surroundings. A heading stays apart from the menu's entry that has its words.
func wordingOf(line string) string {
	words := word.FindAllString(itemNumber.ReplaceAllString(linkDestination.ReplaceAllString(line, " "), ""), -1)
	if len(words) > 0 && line[0] == '#' {
		words = append(words, "#")
	}
	return strings.Join(words, " ")
}

// leftOutOf returns, in order, the offsets of those lines of a whole page that its kept text lacks.
func leftOutOf(whole, kept string) (offsets []int) {
	var wordings []string
	inWhole := map[string]int{}
	for line := range strings.Lines(whole) {
		wordings = append(wordings, wordingOf(line))
		inWhole[wordings[len(wordings)-1]]++
	}
	var awaited []string
	inKept := map[string]int{}
	for line := range strings.Lines(kept) {
		if wording := wordingOf(line); wording != "" && inWhole[wording] > 0 {
			awaited = append(awaited, wording)
			inKept[wording]++
		}
	}
	// Of a line that was kept only in some places, the one that is next in the kept text counts as kept.
	at := 0
	for line := range strings.Lines(whole) {
		wording := wordings[0]
		switch {
		case wording == "":
		case len(awaited) > 0 && awaited[0] == wording:
			awaited = awaited[1:]
		case inKept[wording] >= inWhole[wording]:
			const reach = 100
			awaited = awaited[slices.Index(awaited[:min(reach, len(awaited))], wording)+1:]
		default:
			offsets = append(offsets, at)
		}
		at, wordings = at+len(line), wordings[1:]
	}
	return offsets
}
