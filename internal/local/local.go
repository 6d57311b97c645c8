// Package local is local mode: one service for each data folder, which runs a
// private Postgres, NATS and worker for the commands that attach to it.
//
// The processes agree through locked files alone. Those have no limit on the
// length of a path, as sockets do, and they tell the truth after kill -9.
package local

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/fetchmill/fetchmill/internal/local/pgserver"
	"github.com/fetchmill/fetchmill/jobs"
)

// Endpoints are the private servers, with their credentials inside the URLs.
type Endpoints struct{ DatabaseURL, NATSURL string }

// DefaultDir returns fetchmill's folder in the user's data folder.
func DefaultDir() (string, error) {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, jobs.Product), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the data (%w): give --data-dir", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", jobs.Product), nil
	}
	return filepath.Join(home, ".local", "share", jobs.Product), nil
}

// CheckPostgres describes the binaries that a service on dir would run. Its error says what to install.
func CheckPostgres(dir string) (string, error) {
	binaries, err := pgserver.Find(folder(dir).postgres())
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("Postgres %d in %s", binaries.Major, binaries.Dir), nil
}

// LogPath returns the log of the background service on dir.
func LogPath(dir string) string { return folder(dir).path("service.log") }

// folder is a data folder.
type folder string

func openFolder(dir string) (folder, error) {
	absolute, err := filepath.Abs(dir)
	if err = cmp.Or(err, os.MkdirAll(dir, 0o700)); err != nil {
		return "", fmt.Errorf("the data folder cannot be used: %w; give another with --data-dir", err)
	}
	return folder(absolute), nil
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) postgres() string { return f.path("postgres") }
func (f folder) nats() string     { return f.path("nats") }

// serviceLock is held by the service from its first step to its last.
func (f folder) serviceLock() string { return f.path("service.lock") }

// startLock is held by the one command that is starting the service.
func (f folder) startLock() string { return f.path("start.lock") }

// clientsLock is shared by the open sessions. Its time of change is the service's last use.
func (f folder) clientsLock() string { return f.path("clients.lock") }

// noticePath holds a notice while a service takes sessions.
func (f folder) noticePath() string { return f.path("service.json") }

// addressesPath outlasts the service.
func (f folder) addressesPath() string { return f.path("addresses.json") }
