package browser

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

func install(t *testing.T, path, body string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("#!/bin/sh\n"+body), 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// shellScript is for tests that are not parallel: a fork elsewhere would keep the file busy.
func shellScript(t *testing.T, body string) string {
	t.Helper()
	return install(t, filepath.Join(t.TempDir(), "browser"), body)
}

func TestFindOnPath(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	wantFound := func(k kind, want string) {
		t.Helper()
		if got, err := find("", k); err != nil || got[0] != want {
			t.Errorf("find(%+v) = %q, %v; want %q", k, got, err, want)
		}
	}
	var full string
	for _, better := range []string{"microsoft-edge", "chromium-browser", "chromium", "google-chrome"} {
		full = install(t, filepath.Join(bin, better), "")
		wantFound(kind{headed: true}, full)
	}
	wantFound(kind{}, install(t, filepath.Join(bin, "chromium-headless-shell"), ""))
	wantFound(kind{headed: true}, full)
	wantFound(kind{profile: "folder"}, full)
}

func TestTheNextBrowserIsTriedIfOneDoesNotStart(t *testing.T) {
	bin := t.TempDir()
	tried := filepath.Join(bin, "tried")
	install(t, filepath.Join(bin, shells[0]), "touch "+tried+"; echo 156.0.1.2; echo No usable sandbox >&2; exit 1")
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	request := requestFor(testweb.NewSite(t).Handle("/", testweb.HTML("<p>The wheel turns.")))
	if _, err := newPool(t, Config{}).Render(t.Context(), request); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(tried); err != nil {
		t.Errorf("the first browser was not tried: %v", err)
	}
}

func TestFindOpensBundles(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
		bundle := "/Applications/" + app + ".app"
		program := bundle + "/Contents/MacOS/" + app
		if known := fullBrowsers(); !slices.Contains(known, program) || !slices.Contains(known, home+program) {
			t.Errorf("%s is not sought in both folders: %q", app, known)
		}
		want := install(t, home+program, "")
		if got, err := Find(home + bundle + "/"); got != want {
			t.Errorf("Find(%s) = %q, %v", bundle, got, err)
		}
	}
}

func TestUnavailable(t *testing.T) {
	request := requestFor(testweb.NewSite(t).URL("/"))
	for path, want := range map[string]string{
		filepath.Join(t.TempDir(), "missing"):                         "apt install",
		shellScript(t, "echo Firefox 140.0"):                          "Firefox 140.0",
		shellScript(t, "echo 156.0.1.2; echo no libnss3 >&2; exit 1"): "no libnss3",
	} {
		if failure := mustFail(t, newPool(t, Config{Path: path}), request, jobs.BrowserUnavailable); !strings.Contains(failure.Message, want) {
			t.Errorf("%q does not say %q", failure.Message, want)
		}
	}
}

func TestProfileThatIsNoFolder(t *testing.T) {
	t.Parallel()
	request := requestFor(testweb.NewSite(t).URL("/"))
	request.Options.BrowserProfile = shellScript(t, "")
	failure := mustFail(t, newPool(t, Config{}), request, jobs.BrowserUnavailable)
	if !strings.Contains(failure.Message, "--browser-profile") || strings.Contains(failure.Message, "install") {
		t.Errorf("message = %q", failure.Message)
	}
}
