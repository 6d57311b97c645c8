package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

// offerForm lets a visitor sign in with the password s3cret-word, and returns the file for --sign-in.
func (w *wiki) offerForm() string {
	const form = `<title>Log in</title><form method="post" action="/session"><input name="user"><input name="pw" type="password"><button>Go</button></form>`
	w.Handle("/robots.txt", testweb.Text("User-agent: *\nDisallow: /login\nDisallow: /session"))
	w.Handle("/login", testweb.HTML(form))
	w.Handle("/session", func(out http.ResponseWriter, r *http.Request) {
		if r.PostFormValue("user") != "$ada" || r.PostFormValue("pw") != "s3cret-word" {
			testweb.HTML("<p>Wrong password "+r.PostFormValue("pw")+"</p>"+form)(out, r)
			return
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.session = fmt.Sprint("s3cret-of-form-", w.Hits("/session"))
		http.SetCookie(out, &http.Cookie{Name: "sid", Value: w.session, Path: "/", HttpOnly: true})
		http.Redirect(out, r, "/p/", http.StatusSeeOther)
	})
	file := filepath.Join(w.t.TempDir(), "sign-in.json")
	check(w.t, os.WriteFile(file, fmt.Appendf(nil, `{"url": %q, "steps": [
		{"type": "write", "selector": "[name=user]", "text": "$ada"},
		{"type": "write", "selector": "[name=pw]", "text": "${WIKI_PASSWORD}"},
		{"type": "click", "selector": "button"}]}`, w.URL("/login")), 0o600))
	return file
}

func TestFleetSignsInOnceAndAgainWhenTheSessionEnds(t *testing.T) {
	t.Parallel()
	f, w := newFleet(t), newWiki(t, signOutLink, testweb.Status(http.StatusNotFound))
	workers, file := f.workers(2), w.offerForm()
	urls := []string{string(w.URL("/p/a")), string(w.URL("/p/b")), string(w.URL("/p/c")), string(w.URL("/p/d"))}
	wantTries := func(want int) {
		t.Helper()
		if got := w.Hits("/session"); got != want {
			t.Errorf("the form was sent %d times, want %d", got, want)
		}
	}
	args := append([]string{"--sign-in", file, "--site-rpm", "0"}, urls...)
	if result := f.Run(t, append([]string{"enqueue"}, args...)...); result.Code != 2 || !strings.Contains(result.Stderr, "WIKI_PASSWORD") {
		t.Errorf("with no variable: %+v", result)
	}

	f.Env = append(f.Env, "WIKI_PASSWORD=s3cret-typo")
	f.wantStop(t, "wiki", args...)
	wantTries(1)

	f.Env = append(f.Env, "WIKI_PASSWORD=s3cret-word")
	f.enqueue("wiki", urls, "--sign-in", file)
	f.want("done http 4", `SELECT state, tier, count(*) FROM jobs GROUP BY 1, 2`)
	f.enqueue("wiki", urls, "--sign-in", file, "--refresh")
	wantTries(2)

	w.signIn() // which ends the batch's session
	f.enqueue("wiki", nil, "--refresh")
	f.want("done same 4", `SELECT state, change, count(*) FROM jobs GROUP BY 1, 2`)
	wantTries(3)

	f.wantStop(t, "wiki", "--refresh", "--signed-in-if", ".never") // and so does not sign in for ever
	wantTries(4)
	f.wantNoSecret()
	for _, worker := range workers {
		if log := worker.Stop().Stderr; strings.Contains(log, "s3cret") {
			t.Errorf("a worker has logged a secret:\n%s", log)
		}
	}
}
