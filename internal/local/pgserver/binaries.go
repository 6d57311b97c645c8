package pgserver

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
)

// oldestMajor is the first version of Postgres that fetchmill can use.
const oldestMajor = 14

// Binaries are one installation of the Postgres server.
type Binaries struct {
	Dir   string
	Major int
}

// packageFolders are where packages put the server, away from PATH.
var packageFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

// Find returns the binaries for the server in dir: those of its data's major
// version or, if it has no data yet, the newest. Its error says what to install.
func Find(dir string) (Binaries, error) {
	major := 0
	if text, err := os.ReadFile(filepath.Join(dir, dataFolder, "PG_VERSION")); err == nil {
		if _, err := fmt.Sscanf(string(text), "%d", &major); err != nil {
			return Binaries{}, fmt.Errorf("the data in %s is damaged: PG_VERSION holds %q", dir, text)
		}
	}
	return choose(installed(), major)
}

func choose(found []Binaries, major int) (Binaries, error) {
	if major != 0 {
		if i := slices.IndexFunc(found, func(b Binaries) bool { return b.Major == major }); i >= 0 {
			return found[i], nil
		}
		return Binaries{}, fmt.Errorf("the data folder was written by Postgres %d, which is not installed: run `%s`%s, or put its bin folder on PATH",
			major, installCommand(major), repositoryHint())
	}
	found = slices.DeleteFunc(found, func(b Binaries) bool { return b.Major < oldestMajor })
	if len(found) == 0 {
		return Binaries{}, fmt.Errorf("local mode needs the Postgres server, version %d or later: run `%s`, put its bin folder on PATH, or give --database-url and --nats-url",
			oldestMajor, installCommand(0))
	}
	return slices.MaxFunc(found, func(a, b Binaries) int { return cmp.Compare(a.Major, b.Major) }), nil
}

func installCommand(major int) string {
	switch {
	case runtime.GOOS == "darwin":
		return fmt.Sprintf("brew install postgresql@%d", cmp.Or(major, 17))
	case major == 0:
		return "sudo apt-get install postgresql"
	default:
		return fmt.Sprintf("sudo apt-get install postgresql-%d", major)
	}
}

// repositoryHint is needed since each release of Debian or Ubuntu packages only one major version.
func repositoryHint() string {
	if runtime.GOOS == "darwin" {
		return ""
	}
	return " (if apt does not know it, first add the PostgreSQL project's repository with /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh)"
}

var versionLine = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// installed lists the servers that run here, those on PATH first.
func installed() []Binaries {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range packageFolders {
		matches, _ := filepath.Glob(pattern) // the patterns are well formed
		folders = append(folders, matches...)
	}
	var found []Binaries
	for _, folder := range folders {
		program, err := filepath.EvalSymlinks(filepath.Join(folder, "postgres"))
		if err != nil || !filepath.IsAbs(program) {
			continue
		}
		output, _ := exec.Command(program, "--version").Output() // one that cannot run prints no version
		if match := versionLine.FindSubmatch(output); match != nil {
			major, _ := strconv.Atoi(string(match[1]))
			found = append(found, Binaries{filepath.Dir(program), major})
		}
	}
	return found
}
