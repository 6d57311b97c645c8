package firecrawl

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// tracking is the settings of the format changeTracking. Pages are compared only under the same Tag, View and Credentials.
type tracking struct {
	Diff wantsDiff `json:"modes,omitempty"`
	Tag  string    `json:"tag,omitempty"`
	// View stands for the options that give other Markdown for the same page.
	View string `json:"view,omitempty"`
	// Credentials is a digest of the caller's headers. It is stored only where no role that reads the corpus can see it.
	Credentials string `json:"credentials,omitempty"`
}

// wantsDiff is the list of modes, of which we have one.
type wantsDiff bool

const diffMode = "git-diff"

func (w wantsDiff) MarshalJSON() ([]byte, error) { return json.Marshal([]string{diffMode}) }

func (w *wantsDiff) UnmarshalJSON(data []byte) error {
	var modes []string
	if err := json.Unmarshal(data, &modes); err != nil {
		return err
	}
	if slices.ContainsFunc(modes, func(mode string) bool { return mode != diffMode }) {
		return badRequest("fetchmill does not support the modes %.100s of changeTracking; it has %s", data, diffMode)
	}
	*w = len(modes) > 0
	return nil
}

type changeStatus string

const (
	pageNew     changeStatus = "new"
	pageSame    changeStatus = "same"
	pageChanged changeStatus = "changed"
	pageRemoved changeStatus = "removed"
)

// changes compares a page with what change tracking last gave for its URL.
type changes struct {
	PreviousScrapeAt *time.Time   `json:"previousScrapeAt"`
	Status           changeStatus `json:"changeStatus"`
	Visibility       string       `json:"visibility"`
	Diff             *diff        `json:"diff,omitempty"`
}

// track does not go by the URL's history, in which another's fetch may have met a change before this caller has.
func (s *Server) track(ctx context.Context, page operator.Page, how tracking) (*changes, error) {
	series := jobs.HashOf(fmt.Appendf(nil, "%q %q %q %q", page.URL, how.Tag, how.View, how.Credentials))
	previous, err := s.Client.Store.Scrapes.Track(ctx, series, page.Visit)
	found := &changes{Status: pageNew, Visibility: "visible"}
	if previous == nil {
		return found, err
	}
	found.PreviousScrapeAt, found.Status = new(previous.FetchedAt.UTC()), pageSame
	if previous.Markdown == page.Markdown {
		return found, nil
	}
	found.Status = pageChanged
	if how.Diff {
		previous.ChangedAt, page.ChangedAt = previous.FetchedAt, page.FetchedAt
		found.Diff = parseDiff(operator.Diff(previous.Row, page.Row))
	}
	return found, nil
}

// diff is a unified diff, as text and in the shape of npm's parse-diff.
type diff struct {
	Text string `json:"text"`
	JSON struct {
		Files [1]struct {
			Chunks []hunk `json:"chunks"`
		} `json:"files"`
	} `json:"json"`
}

type hunk struct {
	Content string     `json:"content"`
	Changes []diffLine `json:"changes"`
}

type diffLine struct {
	Type    string `json:"type"`
	Content string `json:"content"`
	// Line is for one that came or went. One that stayed has both OldLine and NewLine.
	Line    int `json:"ln,omitempty"`
	OldLine int `json:"ln1,omitempty"`
	NewLine int `json:"ln2,omitempty"`
}

func parseDiff(text string) *diff {
	var hunks []hunk
	var oldLine, newLine int
	for line := range strings.Lines(text) {
		change := diffLine{Content: strings.TrimSuffix(line, "\n")}
		switch {
		case line[0] == '@':
			ranges := strings.Fields(line)
			_, _ = fmt.Sscanf(ranges[1], "-%d", &oldLine) // we wrote it
			_, _ = fmt.Sscanf(ranges[2], "+%d", &newLine)
			hunks = append(hunks, hunk{Content: change.Content})
			continue
		case len(hunks) == 0: // the names of the two sides
			continue
		case line[0] == '-':
			change.Type, change.Line = "del", oldLine
			oldLine++
		case line[0] == '+':
			change.Type, change.Line = "add", newLine
			newLine++
		default:
			change.Type, change.OldLine, change.NewLine = "normal", oldLine, newLine
			oldLine, newLine = oldLine+1, newLine+1
		}
		last := &hunks[len(hunks)-1]
		last.Changes = append(last.Changes, change)
	}
	d := &diff{Text: text}
	d.JSON.Files[0].Chunks = hunks
	return d
}
