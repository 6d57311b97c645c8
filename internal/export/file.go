package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/klauspost/compress/gzip"
)

// intoFile lets fill write to standard output, or to a file that takes its name only if all goes well.
func intoFile(o Options, stdout io.Writer, fill func(io.Writer) error) error {
	if o.ToStdout() {
		return stream(stdout, false, fill)
	}
	path := o.Out
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // a pipe or a device must not be replaced
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(o.Out, err)
		}
		return errors.Join(stream(device, o.zipped(), fill), device.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return cannotWrite(o.Out, err)
	}
	defer file.Cleanup() //nolint:errcheck // the cause of the failure matters more
	if err := stream(file, o.zipped(), fill); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

// cannotWrite names the user's path in place of a temporary one.
func cannotWrite(out string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", out, err)
}

func stream(w io.Writer, zipped bool, fill func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	var err error
	if zipped {
		members := gzipMembers{gzip.NewWriter(buffer), buffer}
		err = errors.Join(fill(members), members.Close())
	} else {
		err = fill(buffer)
	}
	if err != nil {
		return err
	}
	return buffer.Flush()
}

// gzipMembers is a gzip stream that can start a new member, as each record of a .warc.gz must.
type gzipMembers struct {
	*gzip.Writer
	out io.Writer
}

func (g gzipMembers) nextMember() error {
	err := g.Close()
	g.Reset(g.out)
	return err
}
