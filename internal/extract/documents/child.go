package documents

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// childFlag is followed by the engine's name and the cache folder. A program that does not know it refuses to run.
const childFlag = "--document-child"

// answer is the child's reply to one request. An empty one first says that it is ready.
type answer struct {
	Converted Converted
	// Failure is set if the file could not be read.
	Failure *jobs.Failure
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
	requests := make(chan Request)
	go func() {
		for in := gob.NewDecoder(os.Stdin); ; {
			var request Request
			if in.Decode(&request) != nil {
				os.Exit(0)
			}
			requests <- request
		}
	}()
	read, err := engines[at].start(cacheDir)
	if err != nil {
		return err
	}
	out := gob.NewEncoder(os.Stdout)
	for reply := (answer{}); ; reply = engines[at].convert(read, <-requests) {
		if err := out.Encode(reply); err != nil {
			return err
		}
		debug.FreeOSMemory()
	}
}

// convert has the reader build the tree, and the renderer write it.
func (e *engine) convert(read readFunc, request Request) answer {
	if e.maxMemory > 0 {
		defer capMemory(e.maxMemory)()
	}
	document, err := read(request.File)
	if failure, ok := errors.AsType[*jobs.Failure](err); ok {
		return answer{Failure: failure}
	} else if err != nil {
		return answer{Failure: jobs.Fail(jobs.InternalError, "the document's reader failed: %v", err)}
	}
	if request.Plain {
		return answer{Converted: Converted{Plain: document.Plain}}
	}
	text, links, fits := write(document, request.URL)
	if !fits {
		return answer{Failure: e.tooHeavy}
	}
	return answer{Converted: Converted{
		Markdown: text.Markdown, Anchors: text.Anchors, Links: links, MediaType: document.MediaType,
		Title: shortLine(document.Title), Author: shortLine(document.Author), Lang: shortLine(document.Lang),
		Created: document.Created, Partial: document.Partial,
	}}
}

// shortLine puts a value of the metadata on one line of bounded length.
func shortLine(text string) string {
	const longest = 300
	if text = strings.Join(strings.Fields(text), " "); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}
