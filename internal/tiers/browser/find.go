package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/fetchmill/fetchmill/jobs"
)

const howToInstall = "install one with `sudo apt install chromium chromium-headless-shell` or " +
	"`brew install --cask google-chrome`, or name yours with --browser-path"

// shells are builds with no window, which render a page for less than half the CPU.
var shells = []string{"chromium-headless-shell", "chrome-headless-shell", "/usr/lib64/chromium-browser/headless_shell"}

// Find returns the browser that path names or, if that is empty, the installed one that
// costs least to run. Its error is a *jobs.Failure that says how to install one.
func Find(path string) (string, error) {
	programs, err := find(path, kind{})
	if err != nil {
		return "", err
	}
	return programs[0], nil
}

// find returns the browsers to try, best first. There is at least one.
func find(path string, k kind) (programs []string, err error) {
	if path != "" {
		found, err := exec.LookPath(programIn(path))
		if err != nil {
			return nil, unavailable("--browser-path %s is not a program that can be run; "+howToInstall, path)
		}
		return []string{found}, nil
	}
	candidates := slices.Concat(shells, fullBrowsers())
	switch {
	case k.headed:
		candidates = fullBrowsers()
	case k.profile != "": // people sign in with a full browser, whose profile a shell cannot wholly read
		candidates = slices.Concat(fullBrowsers(), shells)
	}
	for _, name := range candidates {
		if found, err := exec.LookPath(name); err == nil && !slices.Contains(programs, found) {
			programs = append(programs, found)
		}
	}
	if len(programs) == 0 {
		return nil, unavailable("no Chrome, Chromium or Edge was found; " + howToInstall)
	}
	return programs, nil
}

func fullBrowsers() []string {
	names := []string{
		"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge-stable", "microsoft-edge",
		"/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge", "/snap/bin/chromium",
	}
	home, _ := os.UserHomeDir()
	for _, root := range []string{"/", home} {
		for _, app := range []string{"Google Chrome.app", "Chromium.app", "Microsoft Edge.app"} {
			names = append(names, programIn(filepath.Join("/", root, "Applications", app)))
		}
	}
	return names
}

// programIn returns the program inside a macOS bundle, and any other path as it is.
func programIn(path string) string {
	name := filepath.Base(path)
	if filepath.Ext(name) != ".app" {
		return path
	}
	return filepath.Join(path, "Contents", "MacOS", name[:len(name)-len(".app")])
}

func unavailable(format string, args ...any) *jobs.Failure {
	return jobs.Fail(jobs.BrowserUnavailable, format, args...)
}
