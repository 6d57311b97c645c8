//go:build full

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestFullCloudflaresVerifierAcceptsEveryRequest(t *testing.T) {
	t.Parallel()
	dir := testenv.NodeProject(t, "testdata/botauth")
	site, other := testweb.NewSite(t), testweb.NewSite(t)
	key, agent := filepath.Join(dir, "bot.pem"), string(other.URL(""))
	made := testenv.Command{}.Run(t, "sign-key", key, "--sign-agent", agent)
	if again := (testenv.Command{}).Output(t, "sign-key", key); again != made.Stdout || strings.Contains(again, `"d"`) {
		t.Errorf("the directory was %s, and then %s", made.Stdout, again)
	}

	// Like most servers, the other site has no answer to a preflight.
	other.Handle("/data", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		testweb.Text("barley")(w, r)
	})
	other.Handle("/landing", testweb.HTML(testweb.Article("Landing")))
	site.Handle("/own", testweb.Text("spelt"))
	site.Handle("/app.js", testweb.Serve("text/javascript", fmt.Sprintf(`for (const url of ["/own", %q])
		fetch(url).then(answer => answer.text()).then(text => document.querySelector("article p").append(" " + text))`, other.URL("/data"))))
	app := site.Handle("/app", testweb.HTML(testweb.Article("App")+`<script src="/app.js"></script>`))
	moved := site.Handle("/moved", testweb.Redirect(http.StatusFound, other.URL("/landing")))
	leaving := site.Handle("/leaving", testweb.HTML(`<script>location = "/moved"</script>`))

	f := runningFleet(t, 1, "--sign-key", key, "--sign-agent", agent)
	f.enqueue("plain", []string{string(moved)})
	f.enqueue("rendered", []string{string(app), string(leaving)}, "--render", "always")
	wantParts(t, f.do("get", string(app)), "spelt", "barley")
	wantParts(t, f.do("get", string(leaving)), "# Landing")

	var requests []object
	for _, r := range slices.Concat(site.Requests(), other.Requests()) {
		requests = append(requests, object{"method": r.Method, "url": "http://" + r.Host + r.Target, "headers": r.Header})
	}
	input := jsonOf(object{"directory": objectOf(t, made.Stdout), "notes": made.Stderr, "agent": agent, "requests": requests})
	verified := testenv.Command{Program: "node", Dir: dir, Stdin: strings.NewReader(input)}.Output(t, "verify.js")
	if want := "/app /app.js /data /landing /leaving /moved /own /robots.txt\n"; verified != want {
		t.Errorf("it verified %q, want %q", verified, want)
	}
}
