package documents

import (
	"bufio"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/jobs"
)

// childFlag is followed by the engine's name and the cache folder. A program that does not know it refuses to run.
const childFlag = "--document-child"

// question is a request as it is sent. The file's bytes follow it, since gob would copy them and keep the copy.
type question struct {
	Request Request
	Size    int
	Limits  limits
}

// answer is the child's reply to one request. An empty one first says that it is ready.
type answer struct {
	Converted Converted
	// Failure is set if the file could not be read.
	Failure *jobs.Failure
	CPU     time.Duration
}

// ServeIfChild does a Converter's work and exits, if this process was started for that. Call it first in main and TestMain.
func ServeIfChild() {
	if len(os.Args) != 4 || os.Args[1] != childFlag {
		return
	}
	signal.Ignore(os.Interrupt, syscall.SIGTERM) // a terminal signals the whole group, while the parent still drains
	fmt.Fprintln(os.Stderr, serve(os.Args[2], os.Args[3]))
	os.Exit(1)
}

// serve returns only with an error. The process ends when its input does, and so with its parent.
func serve(engineName, cacheDir string) error {
	at := slices.IndexFunc(engines, func(e *engine) bool { return e.name == engineName })
	if at < 0 {
		return fmt.Errorf("there is no reader named %q", engineName)
	}
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	questions := make(chan question)
	go func() {
		receive(bufio.NewReader(os.Stdin), questions)
		os.Exit(0)
	}()
	read, err := engines[at].start(cacheDir)
	if err != nil {
		return err
	}
	out := gob.NewEncoder(os.Stdout)
	for reply := (answer{}); ; {
		if err := out.Encode(reply); err != nil {
			return err
		}
		q := await(questions)
		began, stop := doctree.CPUTime(), q.Limits.enforce()
		reply = engines[at].convert(read, q.Request)
		reply.CPU = doctree.CPUTime() - began
		stop()
	}
}

// receive returns at the end of the input.
func receive(in *bufio.Reader, questions chan<- question) {
	for decoder := gob.NewDecoder(in); ; {
		var q question
		if decoder.Decode(&q) != nil {
			return
		}
		q.Request.Bytes = make([]byte, q.Size)
		if _, err := io.ReadFull(in, q.Request.Bytes); err != nil {
			return
		}
		questions <- q
	}
}

// await gives memory back to the system if the next file is slow to come, or much is held.
// To do so after each costs more than a small file.
func await(questions <-chan question) question {
	const pause, plenty = time.Second, 128 << 20
	if heldMemory() < plenty {
		select {
		case q := <-questions:
			return q
		case <-time.After(pause):
		}
	}
	debug.FreeOSMemory()
	return <-questions
}

// convert has the reader build the tree, and the renderer write it.
func (e *engine) convert(read readFunc, request Request) answer {
	document, err := read(request.File)
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return answer{Failure: failure}
	} else if err != nil {
		return answer{Failure: jobs.Fail(jobs.InternalError, "the document's reader failed: %v", err)}
	}
	if request.Plain {
		return answer{Converted: Converted{Plain: document.Plain}}
	}
	text, links, fits := Write(document, request.URL)
	if !fits {
		return answer{Failure: e.tooHeavy}
	}
	return answer{Converted: Converted{
		Markdown: text.Markdown, Anchors: text.Anchors, Links: links, MediaType: document.MediaType,
		Title: ShortLine(document.Title), Author: ShortLine(document.Author), Lang: ShortLine(document.Lang),
		Created: document.Created, Partial: document.Partial,
	}}
}

// ShortLine puts a value of the metadata on one line of bounded length.
func ShortLine(text string) string {
	const longest = 300
	if text = strings.Join(strings.Fields(text), " "); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}
