package cli

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/netguard"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

// scheduleFlags convert to a jobs.ScheduleChange.
type scheduleFlags struct {
	Every   *time.Duration `placeholder:"DURATION" help:"Have the workers refresh the batch this long after each run began, such as 12h or 7d; 0 ends that."`
	Webhook *string        `placeholder:"URL" help:"POST the counts here at the end of each run; an empty URL ends that."`
	Secret  string         `name:"webhook-secret" placeholder:"whsec_…" help:"Sign each POST with this key, as Standard Webhooks has it."`
}

// checkWebhook refuses a secret that would sign nothing, and warns of a webhook that local mode's guard will refuse.
func (f scheduleFlags) checkWebhook(ctx context.Context, a *app, cl *operator.Client, batch string, guard jobs.Guard) error {
	if f.Webhook != nil {
		if u, invalid := jobs.ParseURL(*f.Webhook); invalid == nil && a.isLocal() {
			if refusal := netguard.New(guard, nil).ForJob(u).Check(u); refusal != nil {
				note("The address guard will refuse the webhook: %s", refusal.Message)
			}
		}
		return nil
	}
	if f.Secret == "" || os.Getenv(variableOf("webhook-secret")) != "" { // a variable may be meant for other batches
		return nil
	}
	if schedule, err := cl.Schedule(ctx, batch); err != nil || schedule.Webhook != "" {
		return err
	}
	return wrongUsage("--webhook-secret needs a --webhook")
}

// scheduleRemarks say when a batch runs next, and what is wrong with its webhook.
func scheduleRemarks(b fetchmill.Batch, s operator.Schedule) (remarks []string) {
	if s.EverySeconds > 0 {
		next := "its schedule is held until it is resumed"
		if b.NextRunAt != nil {
			next = "next at " + b.NextRunAt.UTC().Format(time.RFC3339)
		}
		remarks = append(remarks, fmt.Sprintf("Batch %s runs every %s; %s.", b.Name, asTyped(s.Every()), next))
	}
	if s.WebhookError != "" && s.Webhook == "" {
		remarks = append(remarks, fmt.Sprintf("The webhook of %s failed: %s. Give --webhook again for more POSTs.", b.Name, oneLine(s.WebhookError)))
	} else if s.WebhookError != "" {
		fate := "It was given up after a day."
		if s.Undelivered > 0 {
			fate = "Still being tried: " + count(s.Undelivered, "POST") + "."
		}
		remarks = append(remarks, fmt.Sprintf("The webhook of %s at %s failed: %s. %s", b.Name, s.Webhook, oneLine(s.WebhookError), fate))
	}
	return remarks
}

// printSchedule prints nothing for a batch that has neither a schedule nor a failing webhook.
func (a *app) printSchedule(ctx context.Context, cl *operator.Client, b fetchmill.Batch, write func(string, ...any)) error {
	schedule, err := cl.Schedule(ctx, b.Name)
	for _, remark := range scheduleRemarks(b, schedule) {
		write("%s", remark)
	}
	if b.NextRunAt != nil && a.isLocal() {
		write("The local service stays up for the schedule until `fetchmill stop` or a reboot. To outlast those, have your system run: %s", a.command("worker"))
	}
	return err
}

// asTyped returns a length of time in the largest unit that it is a whole number of.
func asTyped(length time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{24 * time.Hour, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if length%unit.length == 0 {
			return fmt.Sprint(int64(length/unit.length), unit.name)
		}
	}
	return length.String()
}
