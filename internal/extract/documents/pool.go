package documents

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// startTimeout allows for compiling PDFium on a busy machine.
	startTimeout = 5 * time.Minute
	idleTimeout  = time.Minute
	// slowRead is the CPU time of a file after which the child is replaced, since PDFium's memory never shrinks.
	slowRead = 2 * time.Second
)

// pool keeps a few children of one engine between files. It is safe for concurrent use.
type pool struct {
	engine
	cacheDir string
	// running has room for each child, and starting for one, so that PDFium is compiled once.
	running, starting chan struct{}
	// life ends with close, and every child with it.
	life     context.Context
	end      context.CancelFunc
	children sync.WaitGroup

	mu   sync.Mutex
	idle []*child
}

func newPool(e *engine, cacheDir string) *pool {
	life, end := context.WithCancel(context.Background())
	return &pool{
		engine: *e, cacheDir: cacheDir, life: life, end: end,
		running: make(chan struct{}, e.slots), starting: make(chan struct{}, 1),
	}
}

// close kills the children and waits for their end.
func (p *pool) close() {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.children.Wait()
}

func (p *pool) convert(ctx context.Context, request Request) (Converted, error) {
	select {
	case p.running <- struct{}{}:
		defer func() { <-p.running }()
	case <-ctx.Done():
		return Converted{}, ctx.Err()
	}
	c, err := p.take(ctx)
	if err != nil {
		return Converted{}, err
	}
	timeout := doctree.Patience * p.limits.CPU
	reply, err := c.ask(ctx, &question{Request: request, Limits: p.limits}, timeout)
	if err == nil && (reply.Failure == nil || reply.Failure.Reason != p.tooHeavy.Reason) && reply.CPU < slowRead {
		p.keep(c)
	} else {
		c.kill()
	}
	switch {
	case ctx.Err() != nil:
		return Converted{}, ctx.Err()
	case p.life.Err() != nil:
		return Converted{}, p.life.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return Converted{}, jobs.Fail(jobs.InternalError, "the %s reader got too little of the CPU to end within %v", p.name, timeout)
	case err != nil:
		return Converted{}, new(*p.tooHeavy)
	case reply.Failure != nil:
		return Converted{}, reply.Failure
	default:
		return reply.Converted, nil
	}
}

type child struct {
	process *os.Process
	pipe    io.Writer
	in      *gob.Encoder
	out     *gob.Decoder
	kill    context.CancelFunc
	// gone is closed when the process has ended. Only then may stderr be read.
	gone   chan struct{}
	stderr bytes.Buffer
	// retire kills it once it has been idle for long.
	retire *time.Timer
}

// take returns an idle child, or a new one.
func (p *pool) take(ctx context.Context) (*child, error) {
	if c := p.takeIdle(); c != nil {
		return c, nil
	}
	select {
	case p.starting <- struct{}{}:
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
		defer func() { <-p.starting }()
		c, err := p.startChild()
		select {
		case started <- start{c, err}:
		case <-ctx.Done():
			if err == nil {
				p.keep(c)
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

func (p *pool) takeIdle() *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > 0 {
		c := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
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

func (p *pool) keep(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.retire = time.AfterFunc(idleTimeout, c.kill)
	p.idle = append(p.idle, c)
}

func (p *pool) startChild() (*child, error) {
	if c := p.takeIdle(); c != nil {
		return c, nil
	}
	c, err := p.spawn()
	if err == nil {
		if _, err = c.ask(p.life, nil, startTimeout); err == nil {
			return c, nil
		}
		c.kill()
		<-c.gone
		err = fmt.Errorf("%w: %.300s", err, jobs.CleanText(c.stderr.String()))
	}
	if p.life.Err() != nil {
		return nil, p.life.Err()
	}
	return nil, jobs.Fail(jobs.InternalError, "the %s reader cannot start: %v", p.name, err)
}

func (p *pool) spawn() (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(p.life)
	c := &child{kill: kill, gone: make(chan struct{})}
	cmd := exec.CommandContext(ctx, self, childFlag, p.name, p.cacheDir)
	cmd.Env, cmd.Stderr = []string{}, &c.stderr
	for _, name := range p.inherits {
		if value, set := os.LookupEnv(name); set {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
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
	c.pipe, c.in, c.out = stdin, gob.NewEncoder(stdin), gob.NewDecoder(stdout)

	p.mu.Lock() // orders this with close
	defer p.mu.Unlock()
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	c.process = cmd.Process
	p.children.Go(func() {
		_ = cmd.Wait()
		kill()
		close(c.gone)
	})
	return c, nil
}

func (c *child) send(q question) error {
	file := q.Request.Bytes
	q.Request.Bytes, q.Size = nil, len(file)
	if err := c.in.Encode(q); err != nil {
		return err
	}
	_, err := c.pipe.Write(file)
	return err
}

// ask sends a question, if there is one, and awaits the answer. It kills the child when time is up.
func (c *child) ask(ctx context.Context, q *question, timeout time.Duration) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	spare := context.AfterFunc(ctx, c.kill)
	var reply answer
	var err error
	if q != nil {
		err = c.send(*q)
	}
	if err == nil {
		err = c.out.Decode(&reply)
	}
	if !spare() {
		return reply, ctx.Err()
	}
	return reply, err
}
