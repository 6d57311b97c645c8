// Package logfile keeps the output of child processes: in a file, so that they
// can outlive their parent and a crash leaves its last words.
package logfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
)

// Limit is the size past which Trim starts a log afresh.
const Limit = 8 << 20

// Open opens a log for a child to append to.
func Open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// A Mark is a place in a log.
type Mark struct {
	path   string
	offset int64
}

// End marks the present end of a log, which need not exist.
func End(path string) Mark {
	info, err := os.Stat(path)
	if err != nil {
		return Mark{path: path}
	}
	return Mark{path, info.Size()}
}

// Since returns the last lines written after the mark, for an error message.
func (m Mark) Since() string {
	const mostLines = 12
	text, _ := os.ReadFile(m.path) // without the log, the message is only shorter
	if m.offset <= int64(len(text)) {
		text = text[m.offset:]
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
}

// Trim empties a log that has passed Limit, and keeps its newest Limit bytes
// in path.1. It works in place, since writers hold the file open.
func Trim(path string) error {
	size := End(path).offset
	if size <= Limit {
		return nil
	}
	log, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer log.Close()
	newest, err := io.ReadAll(io.NewSectionReader(log, size-Limit, Limit))
	return errors.Join(err, log.Truncate(0), os.WriteFile(path+".1", newest, 0o600))
}
