package dashboard

import (
	"context"
	"strconv"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

const listedJobs = 50

// jobList names some jobs of one batch or, with no name, of all. Every count links to one.
type jobList struct {
	Batch  string
	Filter fetchmill.JobFilter
}

func listOf(r request) jobList {
	return jobList{r.text("name"), fetchmill.JobFilter{
		State: jobs.State(r.text("state")), Error: jobs.Code(r.text("error")), Tier: jobs.Tier(r.text("tier")),
		Change: jobs.Change(r.text("change")), Site: r.text("site"), Partial: r.text("partial") != "",
	}}
}

// These return the list with one thing changed.

func (l jobList) Of(batch string) jobList           { l.Batch = batch; return l }
func (l jobList) State(state jobs.State) jobList    { l.Filter.State = state; return l }
func (l jobList) Failure(code jobs.Code) jobList    { l.Filter.Error = code; return l }
func (l jobList) Tier(tier jobs.Tier) jobList       { l.Filter.Tier = tier; return l }
func (l jobList) Change(change jobs.Change) jobList { l.Filter.Change = change; return l }
func (l jobList) Site(site jobs.Site) jobList       { l.Filter.Site = string(site); return l }
func (l jobList) Partial() jobList                  { l.Filter.Partial = true; return l }

func (l jobList) partial() string {
	if l.Filter.Partial {
		return "partial"
	}
	return ""
}

// Label names the filter, and is empty if there is none.
func (l jobList) Label() string {
	f := l.Filter
	parts := []string{string(f.State), string(f.Error), string(f.Tier), string(f.Change), l.partial(), f.Site}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), ", ")
}

// address is the inverse of listOf.
func (l jobList) address(path string, more ...string) string {
	f := l.Filter
	return address(path, append(more, "name", l.Batch, "state", string(f.State), "error", string(f.Error), "tier", string(f.Tier),
		"change", string(f.Change), "site", f.Site, "partial", l.partial())...)
}

// Link leads to the jobs, or to the batches that have them.
func (l jobList) Link() string {
	if l.Batch == "" {
		return l.address("/batches")
	}
	return l.address("/batch") + "#jobs"
}

// PageLink leads to a job's page, from which the reader can go on in this list. It is empty if the job can have no page.
func (l jobList) PageLink(job fetchmill.Job) string {
	if _, invalid := jobs.ParseURL(job.URL); invalid != nil || job.Listing {
		return ""
	}
	return l.address("/page", "url", job.URL)
}

// pager has the links of a long list. Each is empty if there is no such page.
type pager struct{ First, Previous, Next string }

// jobTable is one page of a jobList.
type jobTable struct {
	jobList
	Rows []fetchmill.Job
	// From and To number the rows. Count is zero if it is not known.
	From, To, Count int64
	Pager           pager
}

func (s *Server) jobTable(ctx context.Context, r request) (jobTable, error) {
	t := jobTable{jobList: listOf(r)}
	filter, skipped := t.Filter, r.number("skipped")
	if filter.After = r.text("after"); filter.After != "" {
		t.Pager.First = t.Link()
	}
	for job, err := range s.Client.Jobs(ctx, t.Batch, filter) {
		if err != nil {
			return t, err
		}
		if len(t.Rows) == listedJobs {
			t.Pager.Next = t.address("/batch", "after", t.Rows[listedJobs-1].Cursor, "skipped", strconv.Itoa(skipped+listedJobs)) + "#jobs"
			break
		}
		t.Rows = append(t.Rows, job)
	}
	if t.From, t.To = int64(skipped+1), int64(skipped+len(t.Rows)); filter.Site != "" {
		return t, nil
	}
	counts, err := s.Client.CountJobs(ctx, t.Batch, filter, 0, 1)
	if len(counts) > 0 {
		t.fitInto(counts[0].Jobs)
	}
	return t, err
}

// fitInto numbers the rows anew if the list has shrunk since the reader skipped some.
func (t *jobTable) fitInto(count int64) {
	rows := int64(len(t.Rows))
	t.Count = max(count, rows)
	t.To = min(t.To, t.Count)
	t.From = t.To - rows + 1
}
