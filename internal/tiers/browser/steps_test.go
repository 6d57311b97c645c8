package browser

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func clickOn(selector string) jobs.Step { return jobs.Step{Type: jobs.StepClick, Selector: selector} }

func TestStepsFillAFormAndFollowIt(t *testing.T) {
	t.Parallel()
	site, request := serve(t, `<!doctype html><div style="height:3000px"></div><form method=post action=/found><x-field id=host></x-field></form><script>
		setTimeout(() => host.insertAdjacentHTML('afterend', '<input name=q onclick="this.value = event.isTrusted">'), 400)</script>`)
	site.Handle("/found", func(w http.ResponseWriter, r *http.Request) {
		testweb.HTML(`<!doctype html><p id=root>`+r.PostFormValue("q")+`</p><i onclick="root.append(' a')">.</i><i onclick="root.append(' b')">.</i>
			<div style="position:fixed;inset:0"></div><div style="height:3000px"></div><script>onscroll = () => root.title = 'scrolled'</script>`)(w, r)
	})
	request.Options.Steps = []jobs.Step{
		clickOn(`[name="q"]`), {Type: jobs.StepPress, Key: "End"}, {Type: jobs.StepWrite, Text: " Mühle"}, {Type: jobs.StepPress, Key: "ENTER"},
		{Type: jobs.StepScroll}, {Type: jobs.StepWait, Selector: "[title=scrolled]"}, clickOn("i"), {Type: jobs.StepClick, Selector: "i", All: true},
	}
	response := mustRender(t, shared, request)
	if wantText(t, response, "true Mühle a a b . ."); response.URL != site.URL("/found") || !WasSteered(response.Rendering.HTML) {
		t.Errorf("it ended at %s", response.URL)
	}
}

func TestAStepThatFailsNamesItself(t *testing.T) {
	t.Parallel()
	other := testweb.NewSite(t)
	page := `<p>Text</p><b hidden>Bold</b><input type=password id=p><a href="` + string(other.URL("/")) + `">Away</a>`
	for want, step := range map[string]jobs.Step{
		`step 2 (click "#none") failed: nothing matched`:  clickOn("#none"),
		`step 2 (click "b") failed: all that matches was`: clickOn("b"),
		`no CSS selector`:    clickOn(`"); alert(1`),
		`no field has`:       {Type: jobs.StepWrite, Text: "secret"},
		`type a password`:    {Type: jobs.StepWrite, Selector: "#p", Text: "secret"},
		`leads to another s`: clickOn("a"),
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			_, request := serve(t, page)
			request.Options.Timeout, request.Wait.Navigation = time.Second, ample
			request.Options.Steps = []jobs.Step{{Type: jobs.StepWait, Milliseconds: 1}, step}
			request.Permit = func(_ context.Context, next jobs.URL, _ []fetch.Redirect) error {
				if next != request.URL {
					return errors.New("the job belongs to another site")
				}
				return nil
			}
			failure := mustFail(t, shared, request, jobs.NoContent)
			if failure.Reason != ReasonStepFailed || !strings.Contains(failure.Message, want) || strings.Contains(failure.Message, "secret") {
				t.Errorf("failure = %+v", failure)
			}
		})
	}

	site, request := serve(t, page)
	request.Guard, request.Options.Steps = guardFor(site, testweb.Resolver{}), []jobs.Step{clickOn("a")}
	if failure := mustFail(t, shared, request, jobs.BlockedURL); failure.Rule != jobs.RulePrivateAddress || len(other.Requests()) > 0 {
		t.Errorf("failure = %+v", failure)
	}
}

func TestScreenshotsHaveImagesAndFonts(t *testing.T) {
	t.Parallel()
	red := color.RGBA{R: 255, A: 255}
	dot := image.NewRGBA(image.Rect(0, 0, 1, 1))
	dot.Set(0, 0, red)
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, dot)
	site, request := serve(t, `<!doctype html><style>@font-face { font-family: f; src: url(/font) } body { margin: 0; font-family: f }
		img { display: block; width: 50px; height: 50px }</style><img src=/dot><div style="height:900px">Text</div><img id=late>
		<script>new IntersectionObserver(([e]) => e.isIntersecting && (late.src = '/dot?late')).observe(late)</script>`)
	site.Handle("/dot", testweb.Delay(300*time.Millisecond, testweb.Serve("image/png", encoded.String())))
	request.Options.Viewport = jobs.Viewport{Width: 400, Height: 300}
	for kind, spot := range map[jobs.Screenshot]struct{ height, y int }{jobs.ScreenshotViewport: {300, 25}, jobs.ScreenshotPage: {1000, 975}} {
		request.Options.Screenshot = kind
		shot, err := png.Decode(bytes.NewReader(mustRender(t, shared, request).Rendering.Screenshot))
		if err != nil {
			t.Fatal(err)
		}
		if got := color.RGBAModel.Convert(shot.At(25, spot.y)); shot.Bounds().Size() != image.Pt(400, spot.height) || got != red {
			t.Errorf("%s: %v, with %v for the image", kind, shot.Bounds(), got)
		}
	}
	if site.Hits("/font") == 0 {
		t.Error("the font was not loaded")
	}
}

func TestTextIsTypedOnlyOnItsOwnSite(t *testing.T) {
	t.Parallel()
	write := func(selector string) []jobs.Step {
		return []jobs.Step{{Type: jobs.StepWrite, Selector: selector, Text: "secret"}}
	}
	signIn := &jobs.SignIn{Steps: write("[type=password]")}
	for name, c := range map[string]struct {
		steps   []jobs.Step
		signIn  *jobs.SignIn
		isTyped bool
	}{
		"a password":           {steps: write("[type=password]")},
		"any text":             {steps: write("#key")},
		"a missing field":      {steps: write("#none")},
		"a character":          {steps: []jobs.Step{{Type: jobs.StepPress, Selector: "#key", Key: "s"}}},
		"a signed-in job's":    {steps: write("#key"), signIn: signIn},
		"the sign-in's itself": {steps: signIn.Steps, signIn: signIn, isTyped: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, request := serve(t, `<p oninput="fetch('/typed')">Sign in <input type=password><input id=key>`)
			request.Start = testweb.NewSite(t).URL("/") // which has redirected here
			request.Options.Timeout, request.Wait.Navigation = 3*time.Second, ample
			request.Options.Steps, request.Options.SignIn = c.steps, c.signIn
			_, err := shared.Render(t.Context(), request)
			isRefused := err != nil && strings.Contains(err.Error(), "another site")
			if isRefused == c.isTyped || site.Hits("/typed") > 0 != c.isTyped {
				t.Errorf("got %v after %d keys", err, site.Hits("/typed"))
			}
		})
	}
}

func TestTheNextStepOfAFormIsNotPressed(t *testing.T) {
	t.Parallel()
	site, request := serve(t, `<form><table><tr><th>Sack<tr><td>Rye<tr><td>Oats<tr><td>Spelt</table>
		<ul class="pager wizard"><li class=next><a href="#" onclick="fetch('/save', {method: 'POST'})">Next</a></ul></form>`)
	mustRender(t, shared, request)
	if site.Hits("/save") > 0 {
		t.Error("the form was sent")
	}
}
