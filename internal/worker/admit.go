package worker

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/queue"
	"github.com/fetchmill/fetchmill/internal/store/corpus"
	"github.com/fetchmill/fetchmill/internal/store/frontier"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// admitFrom moves messages into Postgres. Each is acknowledged only after its commit.
func (w *worker) admitFrom(ctx context.Context, intake *queue.Intake, admit func(context.Context, [][]byte) error) {
	for pause := new(backoff); ctx.Err() == nil; {
		err := intake.Take(ctx, func(messages [][]byte) error { return admit(ctx, messages) })
		pause.after(ctx, w.Log, "cannot admit jobs", err)
	}
}

// wake tells this worker at once, and the others through NATS, that there may be jobs to claim.
func (w *worker) wake() {
	w.mayClaim.raise()
	w.queue.WakeWorkers()
}

func (w *worker) admitURLs(ctx context.Context, messages [][]byte) error {
	defer w.mayPublish.raise() // some fail as they are admitted
	defer w.wake()
	for _, urls := range gather(messages) {
		err := w.admit(ctx, urls)
		if errors.Is(err, postgres.ErrNotFound) { // its batch was pruned at that moment, and is made again
			err = w.admit(ctx, urls)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// gather joins the single URLs of each batch, so that they share a transaction.
func gather(messages [][]byte) (groups []queue.URLs) {
	single := func(u queue.URLs) bool { return u.Upload == uuid.Nil && u.Malformed == nil }
	for _, message := range messages {
		urls := queue.ParseURLs(message)
		i := slices.IndexFunc(groups, func(group queue.URLs) bool { return single(group) && group.Batch == urls.Batch })
		if single(urls) && i >= 0 {
			groups[i].Entries = append(groups[i].Entries, urls.Entries...)
		} else {
			groups = append(groups, urls)
		}
	}
	return groups
}

func (w *worker) admit(ctx context.Context, urls queue.URLs) error {
	batch, err := w.batchNamed(ctx, urls.Batch)
	if err != nil {
		return err
	}
	plan := w.planOf(batch)
	admission := frontier.Admission{
		Batch: batch.ID, Reuse: plan.reuse, Resend: batch.Name == jobs.DefaultBatch, Upload: urls.Upload, Chunk: urls.Chunk,
		Jobs: make([]frontier.NewJob, len(urls.Entries)),
	}
	for i, entry := range urls.Entries {
		admission.Jobs[i] = plan.submitted(entry)
	}
	if urls.Malformed != nil {
		admission.Jobs[0].URL = ""
		admission.Jobs[0].Failure = jobs.Blocked(jobs.RuleInvalidURL, "the message is malformed: %v", urls.Malformed)
	}
	if err = w.store.Frontier.Admit(ctx, admission); postgres.IsDataError(err) {
		err = w.admitSingly(ctx, admission)
	}
	if err != nil {
		return err
	}
	return w.store.Frontier.CancelQueued(ctx, batch.ID) // which does nothing unless the batch is cancelled
}

// admitSingly finds the meta that jsonb refuses, such as half a surrogate pair, and keeps it as a string.
func (w *worker) admitSingly(ctx context.Context, all frontier.Admission) error {
	for i := range all.Jobs {
		single := all
		single.Jobs = all.Jobs[i : i+1]
		if i < len(all.Jobs)-1 {
			single.Chunk = frontier.PartOfChunk
		}
		err := w.store.Frontier.Admit(ctx, single)
		if postgres.IsDataError(err) {
			single.Jobs[0].Meta, _ = json.Marshal(string(single.Jobs[0].Meta)) // any string encodes
			err = w.store.Frontier.Admit(ctx, single)
		}
		if postgres.IsDataError(err) {
			w.Log.Error("Postgres refuses a URL, which is dropped", "url", single.Jobs[0].Input, "error", err)
			single.Jobs = nil
			err = w.store.Frontier.Admit(ctx, single)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// batchNamed returns the batch that a message names. One that messages alone have made takes this worker's options.
func (w *worker) batchNamed(ctx context.Context, name string) (frontier.Batch, error) {
	batch, err := w.store.Frontier.Batch(ctx, name)
	if errors.Is(err, postgres.ErrNotFound) || err == nil && batch.Source == jobs.SourceNATS {
		batch, err = w.store.Frontier.SaveBatch(ctx, name, jobs.SourceNATS, w.Options)
	}
	if err == nil && batch.Cancelled && batch.Source == jobs.SourceNATS {
		batch.Cancelled = false // nobody is there to resume it
		err = w.store.Frontier.Reopen(ctx, batch.ID)
	}
	return batch, err
}

func (w *worker) admitCalls(ctx context.Context, messages [][]byte) error {
	for _, message := range messages {
		id, err := uuid.ParseBytes(message)
		if err != nil {
			w.Log.Warn("a message on the stream of calls is no call's id, and is dropped")
			continue
		}
		ended, err := w.store.Calls.Admit(ctx, id, func(call frontier.CallRequest) (frontier.NewJob, corpus.Reuse) {
			plan := w.planOfCall(&call)
			return plan.submitted(jobs.Entry{Input: call.Input}), plan.reuse
		})
		switch {
		case postgres.IsDataError(err):
			w.Log.Error("Postgres refuses a call, which is dropped", "error", err)
		case err != nil:
			return err
		case ended:
			w.queue.EndCall(id)
			w.mayPublish.raise()
		default:
			w.mayClaim.raise()
		}
	}
	return nil
}
