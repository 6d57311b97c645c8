package dashboard

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

const (
	listedMatches = 30
	listedPeriods = 50
	// shownBytes bounds the Markdown or diff on one screen, and so the time that it takes to render.
	shownBytes = 200_000
)

// search shows the page itself for a URL.
func (s *Server) search(ctx context.Context, params url.Values) (screen, error) {
	query := strings.TrimSpace(params.Get("q"))
	shown := screen{Title: "Search", Query: query}
	if u, failure := jobs.ParseURL(query); failure == nil && strings.Contains(query, "://") && !strings.Contains(query, " ") {
		return shown, redirect("/page?url=" + url.QueryEscape(string(u)))
	}
	results, err := s.Client.Search(ctx, fetchmill.Query{Text: query, Any: true, Limit: listedMatches})
	shown.Content = results
	return shown, err
}

// tab is a way to show a version.
type tab string

const (
	tabRendered tab = ""
	tabSource   tab = "source"
	tabDiff     tab = "diff"
)

type pageScreen struct {
	operator.Page
	// Periods has the latest first.
	Periods []operator.Period
	Tab     tab
	// Current is false for an earlier version, and for the last one of a URL that is gone.
	Current bool
	// One of these three is set, by Tab. Cut says that it is only the start.
	Rendered template.HTML
	Source   string
	Diff     []diffLine
	Cut      bool
}

type diffLine struct{ Class, Text string }

func (s *Server) page(ctx context.Context, params url.Values) (screen, error) {
	p := pageScreen{Tab: tab(params.Get("view"))}
	shown := screen{Content: &p}
	u, failure := jobs.ParseURL(params.Get("url"))
	if failure != nil {
		return shown, badRequest{failure}
	}
	history, err := s.Client.History(ctx, u)
	if err != nil {
		return shown, err
	}
	p.Periods = slices.Clone(history[max(0, len(history)-listedPeriods):])
	slices.Reverse(p.Periods)
	if p.Page, p.Current, err = s.version(ctx, u, history, params.Get("version")); err != nil {
		return shown, err
	}
	if shown.Title = string(u); p.Title != nil {
		shown.Title = *p.Title
	}
	switch markdown := p.start(p.Markdown); {
	case p.Tab == tabDiff:
		err = s.addDiff(ctx, &p, history.Before(p.Version))
	case p.Tab == tabSource || !renderable(markdown):
		p.Tab, p.Source = tabSource, markdown
	default:
		p.Tab = tabRendered
		p.Rendered, err = render(markdown, p.FinalURL)
	}
	return shown, err
}

// version returns the version that is wanted or, with none, the URL's latest.
func (s *Server) version(ctx context.Context, u jobs.URL, history operator.History, wanted string) (page operator.Page, current bool, err error) {
	page, err = s.Client.CurrentPage(ctx, u)
	id := func(version jobs.VersionID) string { return strconv.FormatInt(int64(version), 10) }
	if !errors.Is(err, fetchmill.ErrNotFound) && (err != nil || wanted == "" || wanted == id(page.Version)) {
		return page, true, err
	}
	for _, period := range slices.Backward(history) {
		if period.Version != 0 && (wanted == "" || wanted == id(period.Version)) {
			page, err = s.Client.Version(ctx, period.Version)
			return page, false, err
		}
	}
	if job, err := s.Client.LastJob(ctx, u); err == nil && len(history) == 0 {
		return page, false, fmt.Errorf("a page for %s was %w: its job in batch %s is %s. %s", u, fetchmill.ErrNotFound, job.Batch, job.State, job.Message)
	}
	return page, false, fmt.Errorf("such a page for %s was %w", u, fetchmill.ErrNotFound)
}

func (p *pageScreen) start(text string) string {
	p.Cut = len(text) > shownBytes
	return strings.ToValidUTF8(text[:min(len(text), shownBytes)], "")
}

func (s *Server) addDiff(ctx context.Context, p *pageScreen, before jobs.VersionID) error {
	if p.Cut = false; before == 0 {
		return nil
	}
	old, err := s.Client.Version(ctx, before)
	if err != nil {
		return err
	}
	const headerLines = 2
	classes := map[byte]string{'+': "added", '-': "removed", '@': "hunk"}
	lines := slices.Collect(strings.Lines(p.start(operator.Diff(old.Page, p.Page.Page))))
	for _, line := range lines[min(len(lines), headerLines):] {
		p.Diff = append(p.Diff, diffLine{classes[line[0]], line})
	}
	return nil
}
