package mcptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

var batchStatusTool = tool{
	name:        "batch_status",
	description: "Progress of a batch from submit_batch, and its URLs with their titles or errors. Pass a URL and its version to read_page.",
	hints:       readsStore,
	newRequest:  func() request { return new(batchStatus) },
	output:      reflect.TypeFor[statusResult](),
}

var cancelBatchTool = tool{
	name:        "cancel_batch",
	description: "Stop a batch from submit_batch. Pages already fetched stay.",
	hints:       mcp.ToolAnnotation{IdempotentHint: new(true), OpenWorldHint: new(false)},
	newRequest:  func() request { return new(cancelBatch) },
	output:      reflect.TypeFor[batchResult](),
}

const (
	statusPoll = 100 * time.Millisecond
	listedJobs = 50
)

type batchStatus struct {
	ownTool
	batch         string
	waitS, offset int64
}

func (r *batchStatus) params() []param {
	return []param{
		text("batch", &r.batch, "").required(),
		number("wait_s", &r.waitS, span{}, "Wait up to this long for its end, at most 45"),
		number("offset", &r.offset, span{}, "Into pages"),
	}
}

// statusResult is the result of batch_status.
type statusResult struct {
	Batch     string               `json:"batch"`
	State     fetchmill.BatchState `json:"state"`
	Total     int64                `json:"total"`
	Queued    int64                `json:"queued"`
	Running   int64                `json:"running"`
	Done      int64                `json:"done"`
	Failed    int64                `json:"failed"`
	Cancelled int64                `json:"cancelled"`
	Errors    map[jobs.Code]int64  `json:"errors,omitempty"`
	// Partial counts, by reason, the done pages that are known to lack something.
	Partial map[jobs.PartialReason]int64 `json:"partial,omitempty"`
	// Limits names what kept links out of a crawl.
	Limits      []string    `json:"limits,omitempty"`
	SecondsLeft int         `json:"seconds_left,omitempty"`
	Note        string      `json:"note,omitempty"`
	NextOffset  int64       `json:"next_offset,omitempty"`
	Pages       []listedJob `json:"pages"`
}

type listedJob struct {
	URL           string             `json:"url"`
	State         jobs.State         `json:"state"`
	Version       jobs.Edition       `json:"version,omitempty"`
	Title         string             `json:"title,omitempty"`
	Error         string             `json:"error,omitempty"`
	PartialReason jobs.PartialReason `json:"partial_reason,omitempty"`
}

func (r *batchStatus) answer(ctx context.Context, s *Server) (reply, error) {
	deadline := time.Now().Add(time.Duration(min(float64(r.waitS), 0.9*s.callWait.Seconds()) * float64(time.Second)))
	out, err := withClient(ctx, s, func(ctx context.Context, c *operator.Client) (none statusResult, err error) {
		for {
			progress, err := ownBatch(ctx, c, r.batch)
			if err != nil {
				return none, err
			}
			active := progress.State == fetchmill.BatchRunning || progress.State == fetchmill.BatchReceiving
			stalled := active && !c.WorkerAlive(ctx)
			if !active || stalled || time.Now().After(deadline) {
				return r.describe(ctx, c, progress, stalled)
			}
			time.Sleep(statusPoll)
		}
	})
	return jsonReply(out), err
}

func (r *batchStatus) describe(ctx context.Context, c *operator.Client, p fetchmill.Batch, stalled bool) (statusResult, error) {
	out := statusResult{
		Batch: p.Name, State: p.State, Total: p.Total, Queued: p.Queued, Running: p.Running,
		Done: p.Done, Failed: p.Failed, Cancelled: p.Cancelled, Errors: p.Errors, Partial: p.Partial, Limits: p.Limits,
	}
	status, err := c.Status(ctx, p, 1)
	if err != nil {
		return out, err
	}
	out.SecondsLeft = int(math.Ceil(orZero(status.SecondsLeft)))
	if stalled {
		out.Note = fetchmill.ErrNoWorker.Error()
	} else if len(status.Waiting) > 0 {
		longest := status.Waiting[0]
		out.Note = fmt.Sprintf("%s waits for: %s", cmp.Or(longest.Site, "the batch"), longest.Reason.Explain())
	}

	found, err := c.JobsByOffset(ctx, p.Name, r.offset, listedJobs)
	listed := make([]listedJob, len(found))
	for i, job := range found {
		listed[i] = listedJob{
			URL: clip(job.URL, longestText), State: job.State, Version: job.Edition,
			Title: clip(job.Title, longestTitle), PartialReason: job.Partial,
		}
		if job.Error != "" {
			listed[i].Error = clip(fmt.Sprintf("%s: %s", job.Error, job.Message), longestTitle)
		}
	}
	out.Pages = leading(listed, roomIn(out))
	if next := r.offset + int64(len(out.Pages)); next < p.Total {
		out.NextOffset = next
	}
	return out, err
}

type cancelBatch struct {
	ownTool
	batch string
}

func (r *cancelBatch) params() []param { return []param{text("batch", &r.batch, "").required()} }

func (r *cancelBatch) answer(ctx context.Context, s *Server) (reply, error) {
	progress, err := withClient(ctx, s, func(ctx context.Context, c *operator.Client) (none fetchmill.Batch, err error) {
		batch, err := ownBatch(ctx, c, r.batch)
		if err != nil || batch.State == fetchmill.BatchFinished {
			return batch, err
		}
		if err := c.Cancel(ctx, batch.Name); err != nil {
			return none, err
		}
		return c.Batch(ctx, batch.Name)
	})
	note := fmt.Sprintf("%d done, %d failed, %d cancelled, %d still running",
		progress.Done, progress.Failed, progress.Cancelled, progress.Running)
	return jsonReply(batchResult{Batch: r.batch, State: progress.State, Total: progress.Total, Note: note}), err
}

// ownBatch finds a batch that submit_batch made. Any other is as good as none, so that not even its name can be learnt.
func ownBatch(ctx context.Context, c *operator.Client, name string) (fetchmill.Batch, error) {
	batch, err := c.Batch(ctx, name)
	if errors.Is(err, fetchmill.ErrNotFound) || err == nil && (batch.Source != fetchmill.SourceMCP || batch.Private) {
		return fetchmill.Batch{}, jobs.Fail(codeNotFound, "submit_batch has made no batch %.200q", name)
	}
	return batch, err
}
