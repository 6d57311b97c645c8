package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

const (
	barWidth = 24
	// estimateEvery is also the time between plain lines.
	estimateEvery = 5 * time.Second
)

// progressDisplay shows a bar on a terminal, and plain lines elsewhere.
type progressDisplay struct {
	client       *operator.Client
	isTerminal   bool
	nextEstimate time.Time
	outlook      string
	// noWorker and outage are what was last said, so that it is said once.
	noWorker bool
	outage   string
}

func newProgressDisplay(c *operator.Client) *progressDisplay {
	return &progressDisplay{client: c, isTerminal: term.IsTerminal(int(os.Stderr.Fd())), nextEstimate: time.Now().Add(time.Second)}
}

func (d *progressDisplay) notice(text string) {
	d.clear()
	note("%s", text)
}

func (d *progressDisplay) clear() {
	if d.isTerminal {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// show takes the place in which the URLs wait if there is no worker.
func (d *progressDisplay) show(ctx context.Context, p fetchmill.Progress, place string) {
	if p.Outage != nil {
		if text := p.Outage.Error(); text != d.outage {
			d.outage = text
			d.notice("waiting: " + text)
		}
		return
	}
	s := p.Batch
	d.outage = ""
	if p.NoWorker && !d.noWorker {
		d.notice("No worker is running. The URLs wait in " + place + " until you start one with `fetchmill worker`.")
	}
	d.noWorker = p.NoWorker
	isDue := time.Now().After(d.nextEstimate)
	if isDue {
		d.outlook, d.nextEstimate = "", time.Now().Add(estimateEvery)
		if status, err := d.client.Status(ctx, s, 1); err == nil { // the counts do without it
			d.outlook = outlook(status)
		}
	}

	ended := s.Total - s.Open()
	line := fmt.Sprintf("%s of %s, %s failed%s", number(ended), number(s.Total), number(s.Failed), d.outlook)
	switch {
	case d.isTerminal:
		filled := int(barWidth * ended / max(s.Total, 1))
		line = oneLine("[" + strings.Repeat("=", filled) + strings.Repeat(" ", barWidth-filled) + "] " + line)
		if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 1 {
			line = fmt.Sprintf("%.*s", width-1, line)
		}
		fmt.Fprint(os.Stderr, "\r"+line+"\x1b[K")
	case isDue && !p.NoWorker:
		note("%s: %s", s.Name, line)
	}
}

func outlook(status operator.BatchStatus) (text string) {
	if status.PerSecond > 0 {
		text += ", " + rate(status.PerSecond)
	}
	switch {
	case status.SecondsLeft == nil:
	case status.Growing:
		text += ", at least " + roughly(*status.SecondsLeft) + " left, and still finding links"
	default:
		text += ", about " + roughly(*status.SecondsLeft) + " left"
	}
	if len(status.Waiting) > 0 && status.Waiting[0].Site != "" {
		text += fmt.Sprintf(" (%s: %s)", status.Waiting[0].Site, status.Waiting[0].Reason.Explain())
	}
	return text
}

func rate(perSecond float64) string {
	if perSecond < 10 {
		return fmt.Sprintf("%.0f a minute", 60*perSecond)
	}
	return number(int64(perSecond)) + " a second"
}
