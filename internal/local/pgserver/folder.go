package pgserver

import (
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/fetchmill/fetchmill/internal/local/reserve"
)

// What a server's folder holds.
const (
	dataFolder    = "data"
	newDataFolder = "data.new" // until initdb has finished
	passwordFile  = "password"
	lockFile      = "lock" // inherited by every process of the server, so it shows whether any lives
	logFile       = "log"
)

//go:embed postgresql.conf
var settings string

// folder is a server's folder, locked for starting it.
type folder struct {
	Config
	binaries Binaries
	lock     reserve.Lock
	handle   *os.File
	account  *syscall.Credential // nil unless we are root, which Postgres refuses to be
}

func (f *folder) path(name string) string { return filepath.Join(f.Dir, name) }

// childPath is path as Postgres must spell it. Under another account it may be
// unable to pass through the folders above, such as root's home, so it enters
// by the handle that it inherits and no permission needs loosening.
func (f *folder) childPath(name string) string {
	if f.account != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/3/" + name
	}
	return f.path(name)
}

func (f *folder) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(f.binaries.Dir, program), args...)
	cmd.Dir = "/"
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") })
	cmd.Env = append(cmd.Env, "LC_ALL=C", "TZ=UTC")
	cmd.ExtraFiles = []*os.File{f.handle, f.lock.File}
	// In a group apart from ours, Postgres does not hear the Ctrl-C that starts a worker's drain.
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: f.account, Setpgid: true, Pgid: f.ProcessGroup}
	return cmd
}

// prepare makes the data if there is none, and writes its settings.
func (f *folder) prepare() error {
	_, err := os.Stat(f.path(dataFolder))
	fresh := errors.Is(err, fs.ErrNotExist)
	if _, err := os.Stat(f.path(passwordFile)); err != nil && !fresh {
		return fmt.Errorf("this data is not fetchmill's, or was copied without its password: %w", err)
	}
	if os.Geteuid() == 0 {
		if f.account, err = unprivilegedAccount(f.path(dataFolder)); err != nil {
			return err
		}
		if err := f.handle.Chmod(0o711); err != nil {
			return err
		}
	}
	if fresh {
		if err := f.initialize(); err != nil {
			return err
		}
	}
	// A copy restored from a backup may have another owner and mode.
	if err := errors.Join(f.handOver(dataFolder), os.Chmod(f.path(dataFolder), 0o700)); err != nil {
		return err
	}
	if err := f.configure(settings + "default_toast_compression = lz4\n"); err != nil {
		return err
	}
	if f.command("postgres", "-C", "default_toast_compression", "-D", f.childPath(dataFolder)).Run() != nil {
		return f.configure(settings) // built without lz4
	}
	return nil
}

func (f *folder) configure(text string) error {
	if f.Disposable {
		text += "fsync = off\nfull_page_writes = off\nshared_buffers = 64MB\nmax_connections = 500\n"
	}
	return f.write(filepath.Join(dataFolder, "postgresql.conf"), text)
}

func (f *folder) initialize() error {
	err := errors.Join(
		os.RemoveAll(f.path(newDataFolder)),
		os.Mkdir(f.path(newDataFolder), 0o700),
		f.handOver(newDataFolder),
		f.write(passwordFile, rand.Text()))
	if err != nil {
		return err
	}
	// Sorting by bytes is fast and survives upgrades of the C library. Search needs to know letters beyond ASCII.
	letters := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		letters = "en_US.UTF-8"
	}
	args := []string{
		"--pgdata", f.childPath(newDataFolder), "--username", superuser, "--pwfile", f.childPath(passwordFile),
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--lc-ctype=" + letters, "--no-instructions",
	}
	if f.Disposable {
		args = append(args, "--no-sync")
	}
	var complaint strings.Builder
	initdb := f.command("initdb", args...)
	initdb.Stderr = &complaint
	if err := initdb.Run(); err != nil {
		if f.account != nil {
			complaint.WriteString("Postgres refuses to be root, so it ran as user " + strconv.Itoa(int(f.account.Uid)) + ".")
		}
		return fmt.Errorf("initdb: %w\n%s", err, strings.TrimSpace(complaint.String()))
	}
	if err := os.Rename(f.path(newDataFolder), f.path(dataFolder)); err != nil {
		return err
	}
	return f.handle.Sync()
}

// write durably replaces a file that only Postgres and we may read.
func (f *folder) write(name, text string) error {
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close(), f.handOver(name))
}

// handOver gives a file or a tree to the account that runs Postgres.
func (f *folder) handOver(name string) error {
	if f.account == nil {
		return nil
	}
	top := f.path(name)
	info, err := os.Stat(top)
	if err != nil || info.Sys().(*syscall.Stat_t).Uid == f.account.Uid {
		return err
	}
	give := func(path string) error { return os.Lchown(path, int(f.account.Uid), int(f.account.Gid)) }
	// The top comes last, since its owner says that the rest is done.
	err = filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || path == top {
			return err
		}
		return give(path)
	})
	if err != nil {
		return err
	}
	return give(top)
}

// unprivilegedAccount returns the owner of the data, or else a system account.
func unprivilegedAccount(data string) (*syscall.Credential, error) {
	if info, err := os.Stat(data); err == nil {
		if owner := info.Sys().(*syscall.Stat_t); owner.Uid != 0 {
			return &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}, nil
		}
	}
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.Atoi(account.Uid)
			gid, gidErr := strconv.Atoi(account.Gid)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
		}
	}
	return nil, errors.New("Postgres refuses to run as root, and there is no user postgres or nobody: add one, or run as an ordinary user")
}
