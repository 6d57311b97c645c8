package dashboard

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/jobs"
)

// changeTime bounds a change, which may move millions of jobs.
const changeTime = 30 * time.Minute

// verb names a change of a batch.
type verb string

const (
	pause        verb = "pause"
	resume       verb = "resume"
	cancel       verb = "cancel"
	retry        verb = "retry"
	refresh      verb = "refresh"
	acceptLosses verb = "accept-losses"
)

// action is a change that a batch allows now, as a button and as a command.
type action struct {
	Label, Command string
	// Address takes the button's POST, and keeps the screen's filter.
	Address string
}

// actionsFor offers a retry of the failure that is being looked at, or else of all.
func (s *Server) actionsFor(b fetchmill.Batch, list jobList) (actions []action) {
	if b.Source == fetchmill.SourceCalls {
		return nil
	}
	failure := list.Filter.Error
	offer := func(v verb, label string, only jobs.Code) {
		actions = append(actions, action{label, s.commandFor(v, b.Name, only), list.address("/batch/"+string(v), "only", string(only))})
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
	if b.Held > 0 {
		offer(acceptLosses, "Accept the losses", "")
	}
	return actions
}

// batchFlag joins to its flag a name that would be taken for a flag itself.
func batchFlag(batch string) []string {
	if strings.HasPrefix(batch, "-") {
		return []string{"--batch=" + batch}
	}
	return []string{"--batch", batch}
}

func (s *Server) commandFor(v verb, batch string, only jobs.Code) string {
	flag := batchFlag(batch)
	args := []string{string(v), flag[len(flag)-1]}
	if v == refresh || v == acceptLosses {
		args = slices.Concat([]string{"enqueue"}, flag, []string{"--" + string(v)})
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
	var back []string
	switch chosen {
	case pause:
		err = s.Client.Pause(ctx, batch)
	case cancel:
		err = s.Client.Cancel(ctx, batch)
	case refresh:
		err = s.Client.Refresh(ctx, batch)
	case acceptLosses:
		_, err = s.Client.AcceptLosses(ctx, batch)
	case resume:
		var inputCut bool
		if inputCut, err = s.Client.Resume(ctx, batch); inputCut {
			back = append(back, "input", "cut")
		}
	case retry:
		var queued int64
		queued, err = s.Client.Retry(ctx, batch, fetchmill.RetryFilter{Error: jobs.Code(r.text("only"))})
		back = append(back, "retried", strconv.FormatInt(queued, 10))
	default:
		return unknownPath(ctx, r)
	}
	if err != nil {
		return screen{}, err
	}
	s.Log.Info("the dashboard changed a batch", "action", chosen, "batch", batch, "from", r.RemoteAddr)
	return screen{}, redirect(listOf(r).address("/batch", back...) + "#actions")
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
