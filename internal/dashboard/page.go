package dashboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

const listedPeriods = 50

// tab is a way to show a version.
type tab string

const (
	tabRendered   tab = ""
	tabSource     tab = "source"
	tabDiff       tab = "diff"
	tabLeftOut    tab = "left-out"
	tabScreenshot tab = "screenshot"
)

type pageScreen struct {
	operator.Page
	// Period is the one that is shown, and Before the one that its diff starts from. Periods are those around it, latest first.
	Period, Before operator.Period
	Periods        []operator.Period
	AllPeriods     int
	// Current is false for an earlier version, and for the last one of a URL that is gone.
	Current       bool
	HasScreenshot bool
	// Failure is set if the URL's last check failed.
	Failure *operator.FailedCheck
	// Trail is empty for a page that no list has.
	Trail  trail
	Around pager
	Tab    tab
	// Tab shows either Diff or Text, which is Verbatim unless it is rendered.
	Diff     []diffBlock
	Text     template.HTML
	Verbatim bool
	// Parts has a link to each part of the text. Part is the one that is shown, from 1.
	Parts []string
	Part  int
}

// Link leads to a period's version.
func (p *pageScreen) Link(period operator.Period, view tab) string { return p.address(period, view) }

// address names a period by its start, since a page that changes back has one version in two periods.
func (p *pageScreen) address(period operator.Period, view tab, more ...string) string {
	start := period.From.UTC().Format(time.RFC3339Nano)
	return p.Trail.address("/page", append(more, "url", string(p.URL), "at", start, "view", string(view))...)
}

// NextPart is empty at the end of the text.
func (p *pageScreen) NextPart() string {
	if p.Part < len(p.Parts) {
		return p.Parts[p.Part]
	}
	return ""
}

// locate returns the URL under which something is known of the input, or else its normal form. It is empty for what is no URL.
func (s *Server) locate(ctx context.Context, input string) (_ jobs.URL, known bool, _ error) {
	given, invalid := jobs.ParseURL(input)
	if invalid != nil {
		return "", false, nil //nolint:nilerr // the empty URL says so
	}
	candidates := []jobs.URL{given}
	if plain, invalid := jobs.ParseURL("http://" + input); invalid == nil && !strings.Contains(input, "://") {
		candidates = append(candidates, plain)
	}
	if stored, err := s.Client.Store.Corpus.StoredAmong(ctx, candidates); err != nil {
		return "", false, err
	} else if len(stored) > 0 {
		u, err := s.Client.Store.Corpus.StoredUnder(ctx, stored[0])
		return u, true, err
	}
	for _, u := range candidates {
		if _, err := s.Client.Store.Reports.LastJob(ctx, u); !errors.Is(err, fetchmill.ErrNotFound) {
			return u, true, err
		}
	}
	return given, false, nil
}

func (s *Server) page(ctx context.Context, r request) (screen, error) {
	p := pageScreen{Tab: tab(r.text("view")), Trail: trailOf(r)}
	shown := screen{Query: p.Trail.Query, Content: &p}
	u, _, err := s.locate(ctx, r.text("url"))
	if err != nil {
		return shown, err
	} else if u == "" {
		return shown, badRequest(fmt.Sprintf("%.200q is not an http or https URL.", r.text("url")))
	}
	if listed, invalid := jobs.ParseURL(r.text("url")); invalid == nil && p.Trail.Batch != "" {
		u = listed // a job stands for itself, and not for a page that redirects to its URL
	}
	job, err := s.Client.Store.Reports.LastJob(ctx, u)
	if err != nil && !errors.Is(err, fetchmill.ErrNotFound) {
		return shown, err
	}
	if p.Trail.Batch == "" {
		p.Trail.jobList = jobList{Batch: job.Batch}.State(jobs.Done)
	}
	p.Around = p.Trail.around(job.Cursor)
	if err := s.addVersion(ctx, &p, u, r.text("at"), r.text("version")); errors.Is(err, fetchmill.ErrNotFound) {
		return shown, s.noPage(ctx, u, job, p.Around)
	} else if err != nil {
		return shown, err
	}
	if shown.Title = string(u); p.Title != nil {
		shown.Title = cmp.Or(*p.Title, shown.Title)
	}
	if p.HasScreenshot, err = s.Client.Store.Corpus.HasScreenshot(ctx, p.Visit); err != nil || p.HasScreenshot && p.Tab == tabScreenshot {
		return shown, err
	}
	return shown, s.addText(ctx, &p, r)
}

// noPage explains an absence by the URL's last job, which is zero if there is none.
func (s *Server) noPage(ctx context.Context, u jobs.URL, job operator.LastJob, around pager) error {
	p := &problem{status: http.StatusNotFound, Title: "No stored page", Origin: u, Batch: job.Batch, Around: around}
	if blocked, err := s.Client.Store.Eraser.Blocked(ctx, u); err != nil {
		return err
	} else if blocked {
		p.Text = "This URL or its site was deleted and blocked, and is not fetched until “fetchmill delete --unblock” lifts that."
		p.Purpose, p.Command = "To list the blocks", s.Command("sql", "SELECT * FROM fetchmill.blocks")
		return p
	}
	switch job.State {
	case "":
		p.Text = "This URL was never fetched, or it was deleted."
		p.Purpose, p.Command = "If it is meant to be in the corpus", s.Command("enqueue", string(u))
	case jobs.Failed:
		p.Text = fmt.Sprintf("Its job failed with %s: %s", job.Error, job.Message)
		p.Purpose, p.Command = "To try the batch's failures of this kind again", s.commandFor(retry, job.Batch, job.Error)
	case jobs.Cancelled:
		p.Text, p.Purpose, p.Command = "Its job was cancelled.", "To go on with the batch", s.commandFor(resume, job.Batch, "")
	case jobs.Done:
		p.Text = "Its job is done and left no page, as that of a sitemap or a feed does."
	default:
		p.Text = fmt.Sprintf("Its job is still %s.", job.State)
	}
	return p
}

// addVersion finds what the URL said at a moment or, with none, last said. Links of earlier releases name a version instead.
func (s *Server) addVersion(ctx context.Context, p *pageScreen, u jobs.URL, moment, version string) error {
	at, err := time.Parse(time.RFC3339, moment)
	if err != nil && moment != "" {
		return badRequest("The parameter “at” takes a time such as 2026-01-31T12:00:00Z.")
	}
	periods, err := s.Client.Store.Corpus.History(ctx, u)
	if err != nil {
		return err
	}
	slices.Reverse(periods)
	if p.Page, err = s.Client.Store.Corpus.Page(ctx, u); err != nil && !errors.Is(err, fetchmill.ErrNotFound) {
		return err
	}
	current := slices.IndexFunc(periods, func(e operator.Period) bool { return err == nil && e.Version == p.Version })
	chosen := current
	if moment != "" || current < 0 {
		chosen = slices.IndexFunc(periods, func(e operator.Period) bool { return e.Version != 0 && (moment == "" || !e.From.After(at)) })
	}
	if i := slices.IndexFunc(periods, func(e operator.Period) bool { return e.Version != 0 && fmt.Sprint(e.Version) == version }); i >= 0 {
		chosen = i
	}
	switch {
	case chosen < 0 && moment != "" && len(periods) > 0:
		return redirect(pageLink(u, ""))
	case chosen < 0:
		return fetchmill.ErrNotFound
	}
	first := max(0, min(chosen-listedPeriods/2, len(periods)-listedPeriods))
	p.Period, p.Periods, p.AllPeriods = periods[chosen], periods[first:min(first+listedPeriods, len(periods))], len(periods)
	isOtherVersion := func(e operator.Period) bool { return e.Version != 0 && e.Version != p.Period.Version }
	if i := slices.IndexFunc(periods[chosen:], isOtherVersion); i >= 0 {
		p.Before = periods[chosen+i]
	}
	if p.Current = chosen == current; !p.Current {
		if p.Page, err = s.Client.Store.Corpus.PageAt(ctx, u, p.Period.Version, p.Period.To); err != nil {
			return err
		}
		p.FetchedAt, p.ChangedAt = p.Period.To, p.Period.From
	}
	lastGood := periods[slices.IndexFunc(periods, func(e operator.Period) bool { return e.Version != 0 })].To
	failure, err := s.Client.Store.Reports.FailedSince(ctx, u, lastGood)
	if errors.Is(err, fetchmill.ErrNotFound) {
		return nil
	}
	p.Failure = &failure
	return err
}
