// Package pdf reads the text of PDF files with PDFium, in child processes that
// can be killed and whose memory is capped.
package pdf

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

const (
	readTimeout = 30 * time.Second
	// startTimeout allows for compiling PDFium on a busy machine.
	startTimeout = 5 * time.Minute
	idleTimeout  = time.Minute
	// slowRead marks a file after which the child is replaced, since PDFium's memory never shrinks.
	slowRead = 2 * time.Second
)

// Reader keeps a few children between files. It is safe for concurrent use.
type Reader struct {
	cacheDir string
	timeout  time.Duration
	// slots has room for each child, and starting for one, so that PDFium is compiled once.
	slots, starting chan struct{}
	// life ends with Close, and every child with it.
	life     context.Context
	end      context.CancelFunc
	children sync.WaitGroup

	mu   sync.Mutex
	idle []*child
}

// NewReader returns a reader that keeps compiled code under cacheDir, or the user's cache folder if that is empty.
// It starts no process.
func NewReader(cacheDir string) *Reader {
	if userCache, err := os.UserCacheDir(); cacheDir == "" && err == nil {
		cacheDir = filepath.Join(userCache, jobs.Product)
	}
	if cacheDir != "" {
		cacheDir = filepath.Join(cacheDir, "pdfium")
	}
	life, end := context.WithCancel(context.Background())
	return &Reader{
		cacheDir: cacheDir, timeout: readTimeout, life: life, end: end,
		slots: make(chan struct{}, max(2, runtime.GOMAXPROCS(0)/4)), starting: make(chan struct{}, 1),
	}
}

// Close kills the children and waits for their end.
func (r *Reader) Close() {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	r.children.Wait()
}

// Read returns a file's text. The error is a *jobs.Failure, or the context's.
func (r *Reader) Read(ctx context.Context, file []byte) (Document, error) {
	if len(file) == 0 {
		return Document{}, unreadable(ReasonBroken)
	}
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return Document{}, ctx.Err()
	}
	c, err := r.take(ctx)
	if err != nil {
		return Document{}, err
	}
	began := time.Now()
	reply, err := c.ask(ctx, file, r.timeout)
	if err == nil && reply.Reason != ReasonTooHeavy && time.Since(began) < slowRead {
		r.keep(c)
	} else {
		c.kill()
	}
	switch {
	case ctx.Err() != nil:
		return Document{}, ctx.Err()
	case r.life.Err() != nil:
		return Document{}, r.life.Err()
	case err != nil:
		return Document{}, unreadable(ReasonTooHeavy)
	case reply.Reason != "":
		return Document{}, unreadable(reply.Reason)
	default:
		return reply.Document, nil
	}
}

type child struct {
	in   *gob.Encoder
	out  *gob.Decoder
	kill context.CancelFunc
	// gone is closed when the process has ended. Only then may stderr be read.
	gone   chan struct{}
	stderr bytes.Buffer
	// retire kills it once it has been idle for long.
	retire *time.Timer
}

// take returns an idle child, or a new one.
func (r *Reader) take(ctx context.Context) (*child, error) {
	if c := r.takeIdle(); c != nil {
		return c, nil
	}
	select {
	case r.starting <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// The start goes on if the caller leaves, or hasty callers would never let PDFium be compiled.
	type start struct {
		child *child
		err   error
	}
	started := make(chan start)
	go func() {
		defer func() { <-r.starting }()
		c, err := r.start()
		select {
		case started <- start{c, err}:
		case <-ctx.Done():
			if err == nil {
				r.keep(c)
			}
		}
	}()
	select {
	case s := <-started:
		return s.child, s.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *Reader) takeIdle() *child {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.idle) > 0 {
		c := r.idle[len(r.idle)-1]
		r.idle = r.idle[:len(r.idle)-1]
		select {
		case <-c.gone:
		default:
			if c.retire.Stop() {
				return c
			}
		}
	}
	return nil
}

func (r *Reader) keep(c *child) {
	r.mu.Lock()
	defer r.mu.Unlock()
	c.retire = time.AfterFunc(idleTimeout, c.kill)
	r.idle = append(r.idle, c)
}

func (r *Reader) start() (*child, error) {
	if c := r.takeIdle(); c != nil {
		return c, nil
	}
	c, err := r.spawn()
	if err == nil {
		if _, err = c.ask(r.life, nil, startTimeout); err == nil {
			return c, nil
		}
		c.kill()
		<-c.gone
		err = fmt.Errorf("%w: %.300s", err, jobs.CleanText(c.stderr.String()))
	}
	if r.life.Err() != nil {
		return nil, r.life.Err()
	}
	return nil, jobs.Fail(jobs.InternalError, "the PDF reader cannot start: %v", err)
}

func (r *Reader) spawn() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(r.life)
	c := &child{kill: kill, gone: make(chan struct{})}
	cmd := exec.CommandContext(ctx, self, childFlag, r.cacheDir) //nolint:gosec // this very program
	cmd.Env, cmd.Stderr = []string{}, &c.stderr                  // the environment may hold credentials
	stdin, err := cmd.StdinPipe()
	if err != nil {
		kill()
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		kill()
		return nil, err
	}
	c.in, c.out = gob.NewEncoder(stdin), gob.NewDecoder(stdout)

	r.mu.Lock() // orders this with Close
	defer r.mu.Unlock()
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	r.children.Go(func() {
		_ = cmd.Wait()
		kill()
		close(c.gone)
	})
	return c, nil
}

// ask sends a file, if there is one, and awaits the answer. It kills the child when time is up.
func (c *child) ask(ctx context.Context, file []byte, timeout time.Duration) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	spare := context.AfterFunc(ctx, c.kill)
	var reply answer
	var err error
	if file != nil {
		err = c.in.Encode(file)
	}
	if err == nil {
		err = c.out.Decode(&reply)
	}
	if !spare() {
		return reply, ctx.Err()
	}
	return reply, err
}
