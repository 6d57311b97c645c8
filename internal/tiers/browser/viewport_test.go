package browser

import (
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestPagesAndFramesSeeAWholeWindow(t *testing.T) {
	t.Parallel()
	checkWindow(t, shared)
}

// checkWindow has a page, and frames of another site at its far corner and below it, tell their sizes once they are in view.
func checkWindow(t *testing.T, pool *Pool) {
	const teller = `<body style="margin:0"><p id=root style="margin:0;width:100px;height:40px">Unseen</p><script>
		new IntersectionObserver(([seen]) => seen.isIntersecting && requestAnimationFrame(() => root.textContent = [
			innerWidth, innerHeight, outerWidth, visualViewport.height, visualViewport.scale, devicePixelRatio, seen.boundingClientRect.width,
		].join())).observe(root)</script>`
	frame := testweb.NewSite(t).Handle("/", testweb.HTML(teller))
	_, request := serve(t, teller+strings.ReplaceAll(`<iframe src=FRAME style="position:absolute;right:0;top:600px"></iframe>
		<div style="height:2500px"></div><iframe src=FRAME></iframe><div style="height:300px"></div>`, "FRAME", string(frame)))
	request.Options.Viewport = jobs.Viewport{Width: 1200, Height: 800}
	wantText(t, mustRender(t, pool, request), "1200,800,1200,800,1,1,100 300,150,1200,150,1,1,100 300,150,1200,150,1,1,100")
}
