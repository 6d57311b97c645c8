package search

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/search/embeddings"
)

// queryTime is how long a search waits for its query's vector.
const queryTime = 5 * time.Second

// Meaning says how far a search has ranked by meaning. It converts to the public type of this name.
type Meaning struct {
	Used           bool
	Waiting, Pages int64
	Fault          string
}

// unwanted finds -word and -"a phrase", as fetchmill.terms_of does. A model would take them for wanted.
var unwanted = regexp.MustCompile(`(^|\s)-(["“„][^"”“]*["”“]|[^-\s]\S*)`)

// embedQuery returns no vector if the corpus has none to compare it with, or the server fails.
func embedQuery(ctx context.Context, state Embedding, text string) (embeddings.Vector, *Meaning) {
	if state.URL == "" {
		return nil, nil
	}
	meaning := &Meaning{Waiting: state.Waiting, Pages: state.Pages}
	text = strings.TrimSpace(unwanted.ReplaceAllString(text, ""))
	if state.Dimensions == 0 {
		meaning.Fault = state.Fault
	}
	if state.Dimensions == 0 || text == "" {
		return nil, meaning
	}
	ctx, cancel := context.WithTimeout(ctx, queryTime)
	defer cancel()
	vector, err := state.Embed(ctx, state.QueryPrefix, text)
	if err == nil && vector == nil {
		err = errors.New(state.Server.String() + " refuses this query")
	}
	if err == nil {
		err = state.CheckDimensions(state.Dimensions, len(vector))
	}
	if err != nil {
		meaning.Fault = err.Error()
		return nil, meaning
	}
	if meaning.Used = slices.Max(vector) > 0 || slices.Min(vector) < 0; !meaning.Used {
		return nil, meaning
	}
	return vector, meaning
}
