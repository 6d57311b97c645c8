package firecrawl

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// screenshot is the format or the action of that name.
type screenshot struct {
	fullPage bool
	viewport *struct{ Width, Height int }
}

// screenshotOf takes a quality too, for which a PNG has no use.
func screenshotOf(settings json.RawMessage) (*screenshot, error) {
	var s screenshot
	return &s, members{"type": new(format), "fullPage": &s.fullPage, "viewport": &s.viewport, "quality": new(int)}.decode(settings)
}

func (s *screenshot) applyTo(o *fetchmill.Options) {
	if s == nil {
		return
	}
	o.Screenshot = fetchmill.ScreenshotViewport
	if s.fullPage {
		o.Screenshot = fetchmill.ScreenshotPage
	}
	if s.viewport != nil {
		o.Viewport = fetchmill.Viewport{Width: s.viewport.Width, Height: s.viewport.Height}
	}
}

// actions are steps, and perhaps a screenshot after them.
type actions struct {
	steps      []fetchmill.Step
	screenshot *screenshot
}

// UnmarshalJSON repeats no action in its errors, since one may hold a password.
func (a *actions) UnmarshalJSON(data []byte) (err error) {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) != nil {
		return badRequest("actions must be a list")
	}
	for i, item := range list {
		var step fetchmill.Step
		if json.Unmarshal(item, &step) != nil {
			return badRequest("number %d of actions is malformed", i+1)
		}
		switch step.Type {
		case fetchmill.StepWait, fetchmill.StepClick, fetchmill.StepWrite, fetchmill.StepPress, fetchmill.StepScroll:
			a.steps = append(a.steps, step)
		case fetchmill.StepType(asScreenshot):
			if i < len(list)-1 {
				return badRequest("actions may have a screenshot only as the last of them")
			}
			a.screenshot, err = screenshotOf(item)
		default:
			return badRequest("fetchmill does not support %.50q in actions; it has wait, click, write, press, scroll and screenshot", step.Type)
		}
	}
	return err
}

// actionResults are what the actions of a scrape have brought.
type actionResults struct {
	Screenshots []string `json:"screenshots"`
}

// addScreenshot gives it as a data URL, which needs no token to be opened.
func (s *Server) addScreenshot(ctx context.Context, d *document, page operator.Page) error {
	picture, err := s.Client.Store.Corpus.Screenshot(ctx, page.Visit)
	if errors.Is(err, fetchmill.ErrNotFound) || errors.Is(err, operator.ErrNoBytes) {
		d.warn("It has no screenshot: it is no HTML page, or that has been pruned.")
		return nil
	}
	d.Screenshot = "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture)
	return err
}
