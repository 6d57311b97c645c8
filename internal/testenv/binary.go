package testenv

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

const module = "github.com/fetchmill/fetchmill"

// Root returns the top folder of the source tree.
func Root(t testing.TB) string {
	t.Helper()
	root, err := findRoot()
	check(t, err)
	return root
}

// Binary returns the path of cmd/fetchmill, built from the source as it stands.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := buildBinary()
	check(t, err)
	return path
}

var findRoot = sync.OnceValues(func() (string, error) {
	return output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module))
})

// buildBinary builds in one place for all test processes, so that only the first has to link.
// Each runs its own copy, which a later build cannot replace under it.
var buildBinary = sync.OnceValues(func() (string, error) {
	root, err := findRoot()
	if err != nil {
		return "", err
	}
	j, err := startJanitor()
	if err != nil {
		return "", err
	}
	shared, own := filepath.Join(root, "bin", "test", "fetchmill"), filepath.Join(j.dir, "fetchmill")
	if err := os.MkdirAll(filepath.Dir(shared), 0o755); err != nil {
		return "", err
	}
	lock, err := reserve.Open(shared + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := reserve.Await(context.Background(), lock.TryExclusive); err != nil {
		return "", err
	}
	if _, err := output(exec.Command("go", "build", "-C", root, "-o", shared, "./cmd/fetchmill")); err != nil {
		return "", err
	}
	// Had this process written the copy, a child forked meanwhile could keep it busy.
	_, err = output(exec.Command("cp", shared, own))
	return own, err
})

func output(cmd *exec.Cmd) (string, error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &complaint)
	}
	return strings.TrimSpace(string(text)), nil
}
