package dashboard

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
)

// changeTime bounds a change, which may move millions of jobs.
const changeTime = 30 * time.Minute

// verb names a change of a batch.
type verb string

const (
	pause   verb = "pause"
	resume  verb = "resume"
	cancel  verb = "cancel"
	retry   verb = "retry"
	refresh verb = "refresh"
)

// action is a change that a batch allows now, as a button and as a command.
type action struct {
	Verb           verb
	Label, Command string
	// Error narrows a retry.
	Error jobs.Code
}

// actionsFor offers a retry of the failure that is being looked at, or else of all.
func (s *Server) actionsFor(b fetchmill.Batch, failure jobs.Code) (actions []action) {
	if b.Source == fetchmill.SourceCalls {
		return nil
	}
	offer := func(v verb, label string, only jobs.Code) {
		actions = append(actions, action{v, label, s.commandFor(v, b.Name, only), only})
	}
	switch {
	case b.State == fetchmill.BatchCancelled:
		offer(resume, "Resume", "")
		return actions
	case b.State == fetchmill.BatchPaused:
		offer(resume, "Resume", "")
		offer(cancel, "Cancel", "")
	case b.State != fetchmill.BatchFinished, b.NextRunAt != nil:
		offer(pause, "Pause", "")
		offer(cancel, "Cancel", "")
	}
	if b.State == fetchmill.BatchReceiving && b.Open() == 0 {
		offer(resume, "Stop waiting for an interrupted enqueue", "")
	}
	if b.Errors[failure] > 0 {
		offer(retry, "Retry "+string(failure), failure)
	} else if b.Failed > 0 {
		offer(retry, "Retry all failed", "")
	}
	if b.State == fetchmill.BatchFinished {
		offer(refresh, "Refresh", "")
	}
	return actions
}

func (s *Server) commandFor(v verb, batch string, only jobs.Code) string {
	name, flag := []string{batch}, []string{"--batch", batch}
	if strings.HasPrefix(batch, "-") { // it would be taken for a flag
		name = []string{"--batch=" + batch}
		flag = name
	}
	args := append([]string{string(v)}, name...)
	if v == refresh {
		args = slices.Concat([]string{"enqueue"}, flag, []string{"--refresh"})
	}
	if only != "" {
		args = append(args, "--error", string(only))
	}
	return s.Command(args...)
}

// act makes a change and returns to the batch. It goes on if the browser leaves, so that no change stays half made.
func (s *Server) act(ctx context.Context, r request) (_ screen, err error) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), changeTime)
	defer stop()
	batch, chosen := r.text("name"), verb(r.PathValue("action"))
	back := []string{"name", batch}
	switch chosen {
	case pause:
		err = s.Client.Pause(ctx, batch)
	case cancel:
		err = s.Client.Cancel(ctx, batch)
	case refresh:
		err = s.Client.Refresh(ctx, batch)
	case resume:
		var inputCut bool
		if inputCut, err = s.Client.Resume(ctx, batch); inputCut {
			back = append(back, "input", "cut")
		}
	case retry:
		var queued int64
		queued, err = s.Client.Retry(ctx, batch, fetchmill.RetryFilter{Error: jobs.Code(r.text("error"))})
		back = append(back, "retried", strconv.FormatInt(queued, 10))
	default:
		return unknownPath(ctx, r)
	}
	if err != nil {
		return screen{}, err
	}
	s.Log.Info("the dashboard changed a batch", "action", chosen, "batch", batch, "from", r.RemoteAddr)
	return screen{}, redirect(address("/batch", back...))
}

// outcomeOf words what act has to report beyond the batch's new state.
func outcomeOf(r request) string {
	switch {
	case r.text("retried") != "":
		return "The retry queued " + count(int64(r.number("retried")), "failed job", "failed jobs") + " again."
	case r.text("input") == "cut":
		return "An enqueue of this batch was stopped before the end of its input. Run it again to send the rest."
	default:
		return ""
	}
}
