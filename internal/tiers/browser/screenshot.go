package browser

import (
	"context"
	"fmt"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// A picture of a whole page ends at maxShotHeight pixels, and sooner in a window so wide that it would have maxShotArea.
	maxShotHeight, maxShotArea = 16_384, 32 << 20
	// maxPictureWait is how long a screenshot waits for images and fonts, and shotTimeout how long it may take in all.
	maxPictureWait, shotTimeout = 10 * time.Second, time.Minute
)

// capture takes the job's screenshot, unless it has. That comes before the page's tabs and pagers are touched, and in its own time.
func (w *settler) capture() error {
	kind, size := w.request.Options.Screenshot, w.request.Options.Viewport
	if kind == "" || w.screenshot != nil {
		return nil
	}
	defer w.clock.hold()()
	ctx, cancel := context.WithTimeout(w.ctx, shotTimeout)
	defer cancel()
	call := proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng}
	if kind == jobs.ScreenshotPage {
		wasRevealing := w.state().revealing
		w.update(func() { w.history.revealing = true })
		defer w.update(func() { w.history.revealing = wasRevealing })
		height, err := evaluate[float64](ctx, w.allFrames()[0], fmt.Sprintf("probe.tour(%d)", min(maxShotHeight, maxShotArea/size.Width)))
		if err != nil {
			return err
		}
		call.CaptureBeyondViewport, call.Clip = true, &proto.PageViewport{Width: float64(size.Width), Height: height, Scale: 1}
	}
	for end := time.Now().Add(maxPictureWait); w.awaitsPictures() && time.Now().Before(end); {
		if err := w.sleep(recheck, w.changed); err != nil {
			return err
		}
	}
	shot, err := call.Call(w.page.within(ctx))
	if ctx.Err() != nil {
		w.fail(jobs.Down(jobs.PhaseTimeout, "the page could not be drawn within %s", shotTimeout))
	}
	if err == nil {
		w.screenshot = shot.Data
	}
	return err
}

func (t *tab) awaitsPictures() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.traffic.pictures) > 0
}
