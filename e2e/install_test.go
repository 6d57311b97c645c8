//go:build full

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

// TestFullInstall releases the last commit in both ways. With no profile, the two builds share
// the compiler's cache with each other and with the tests.
func TestFullInstall(t *testing.T) {
	const module, version = "github.com/fetchmill/fetchmill", "0.99.0"
	root, clone := testenv.Root(t), testenv.Dir(t)
	shell(t, root, nil, "git", "clone", "-q", root, clone)
	shell(t, clone, nil, "git", "tag", "v"+version)

	wantWorking := func(t *testing.T, program string) {
		fetchmill, _ := localMode(t)
		fetchmill.Program, fetchmill.Dir = program, testenv.Dir(t)
		if got := fetchmill.Output(t, "--version"); !strings.Contains(got, version) {
			t.Errorf("--version prints %q", got)
		}
		wantDemoRows(t, fetchmill)
	}

	t.Run("from an archive", func(t *testing.T) {
		dist := testenv.Dir(t)
		shell(t, clone, nil, "make", "dist", "DIST="+dist, "PGO=off", "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
		name := fmt.Sprintf("fetchmill_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
		archive, err := os.ReadFile(filepath.Join(dist, name+".tar.gz"))
		check(t, err)
		if sums := shell(t, dist, nil, "cat", "SHA256SUMS"); sums != fmt.Sprintf("%x  %s.tar.gz", sha256.Sum256(archive), name) {
			t.Errorf("wrong checksums: %s", sums)
		}
		shell(t, dist, nil, "tar", "-xzf", name+".tar.gz")
		program := filepath.Join(dist, name, "fetchmill")
		wantWorking(t, program)
		if modules := shell(t, dist, nil, "go", "version", "-m", program); strings.Contains(modules, "go-dateparser") {
			t.Error("the release links the date parser, which slows every start")
		}
	})

	t.Run("by go install", func(t *testing.T) {
		// The module comes from the clone and its dependencies from this machine's cache, into a cache of the test's own.
		// go install knows no workspace, in which this would fetch every module of the graph, built or not.
		shell(t, clone, []string{"GOWORK=off"}, "go", "mod", "download")
		downloads := filepath.Join(shell(t, root, nil, "go", "env", "GOMODCACHE"), "cache", "download")
		bin := testenv.Dir(t)
		shell(t, bin, []string{
			"GOBIN=" + bin, "GOMODCACHE=" + testenv.Dir(t), "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
			"GOPROXY=file://" + downloads, "GOSUMDB=off", "GONOPROXY=" + module, "GIT_ALLOW_PROTOCOL=file",
			"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		}, "go", "install", module+"/cmd/fetchmill@v"+version)
		wantWorking(t, filepath.Join(bin, "fetchmill"))
	})
}

// shell runs a tool for as long as it takes, since a build from nothing may outlast testenv.Patience.
func shell(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	cmd.Env = append(cmd.Environ(), env...)
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return strings.TrimSpace(string(output))
}
