package browser

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	scratchPrefix = "fetchmill-browser-"
	// scratchProfile is the browser's data folder, within its scratch folder.
	scratchProfile = "profile"
	// profileWait is how long another browser may keep a profile from us.
	profileWait = 2 * time.Minute
)

// lockFolder returns the folder, open and locked. The lock ends with this process, however that ends.
func lockFolder(path string) (*os.File, error) {
	folder, err := os.Open(path) //nolint:gosec // ours, or named by the user
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		_, err = os.Stat(path) // a sweep may have held the lock just now
	}
	if err != nil {
		_ = folder.Close()
		return nil, err
	}
	return folder, nil
}

// newScratch returns a new, locked folder for one browser's files.
func newScratch(tempDir string) (*os.File, error) {
	if err := os.MkdirAll(tempDir, 0o700); err != nil {
		return nil, err
	}
	for {
		path, err := os.MkdirTemp(tempDir, scratchPrefix)
		if err != nil {
			return nil, err
		}
		folder, err := lockFolder(path)
		if swept := errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, fs.ErrNotExist); !swept {
			return folder, err
		}
	}
}

// removeScratch leaves what it cannot remove to a later sweep.
func removeScratch(folder *os.File) {
	// A full browser keeps a socket in the system's folder, since a socket's path must be short.
	if socket, err := os.Readlink(filepath.Join(folder.Name(), scratchProfile, "SingletonSocket")); err == nil {
		for _, name := range []string{"SingletonSocket", "SingletonCookie", "."} {
			_ = os.Remove(filepath.Join(filepath.Dir(socket), name))
		}
	}
	_ = os.RemoveAll(folder.Name())
	_ = folder.Close()
}

// sweep removes the folders of browsers whose owner was killed.
func sweep(tempDir string) {
	entries, _ := os.ReadDir(tempDir)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if folder, err := lockFolder(filepath.Join(tempDir, entry.Name())); err == nil {
			removeScratch(folder)
		}
	}
}

// lockProfile makes the profile's folder if need be, and waits until no other browser of ours has it.
func lockProfile(ctx context.Context, path string) (*os.File, error) {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, profileWait)
	defer cancel()
	for {
		folder, err := lockFolder(path)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return folder, err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return nil, fmt.Errorf("another worker is using %s; give each its own copy", path)
		}
	}
}
