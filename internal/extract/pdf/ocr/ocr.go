// Package ocr has the program Tesseract read the image of a page.
package ocr

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

const (
	// PageCPU is some twenty times what a dense page takes. It stands in confine too.
	PageCPU     = time.Minute
	listTimeout = 5 * time.Minute
	// orientationData tells which way up a page is. It is no language.
	orientationData = "osd"
)

// confine runs a program at low priority, in 2 GiB. The limit of CPU time ends it even if its parent is killed.
const confine = `ulimit -t 60; ulimit -v 2097152 2>/dev/null; exec nice -n 10 "$@"`

// ErrNotInstalled says how to get Tesseract.
var ErrNotInstalled = errors.New("Tesseract is not installed; install it with `apt-get install tesseract-ocr` or `brew install tesseract`")

// Variables are what Find and Read need of the environment.
var Variables = []string{"PATH", "TESSDATA_PREFIX"}

// Tesseract is an installed program.
type Tesseract struct {
	Program string
	// Installed has the languages that it knows.
	Installed []string
	// languages are those that it reads in, and turns says that it can tell which way up a page is.
	languages string
	turns     bool
}

// Find looks for a Tesseract on the PATH that knows the languages, such as "deu+eng". Its error says what to install.
func Find(ctx context.Context, languages string) (Tesseract, error) {
	program, err := exec.LookPath("tesseract")
	if err != nil {
		return Tesseract{}, ErrNotInstalled
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	output, err := exec.CommandContext(ctx, program, "--list-langs").Output()
	if err != nil {
		return Tesseract{}, fmt.Errorf("`%s --list-langs` fails: %w", program, err)
	}
	_, list, _ := strings.Cut(string(output), "\n") // after a heading
	t := Tesseract{Program: program, languages: languages}
	for name := range strings.FieldsSeq(list) {
		if name == orientationData {
			t.turns = true
		} else {
			t.Installed = append(t.Installed, name)
		}
	}
	for name := range strings.SplitSeq(languages, "+") {
		if !slices.Contains(t.Installed, name) {
			suffix := strings.ToLower(strings.NewReplacer("_", "-", "/", "-").Replace(name))
			return t, fmt.Errorf("the language %q of --ocr-lang is not among Tesseract's (%s); install it with `apt-get install tesseract-ocr-%s` or `brew install tesseract-lang`",
				name, strings.Join(t.Installed, ", "), suffix)
		}
	}
	return t, nil
}

// Read returns the text and the rules in a PGM image. Its resolution is in dots an inch.
func (t Tesseract) Read(ctx context.Context, image []byte, resolution int) (layout.Drawing, error) {
	args := []string{
		"-c", confine, "sh", t.Program, "stdin", "stdout",
		"--dpi", strconv.Itoa(resolution), "-l", t.languages, "-c", "tessedit_create_hocr=1",
	}
	if t.turns {
		args = append(args, "--psm", "1")
	}
	ctx, cancel := context.WithTimeout(ctx, doctree.Patience*PageCPU)
	defer cancel()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, "/bin/sh", args...)
	// With several threads, Tesseract takes more CPU and no less time.
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(image), &complaints
	output, err := cmd.Output()
	if err != nil {
		return layout.Drawing{}, fmt.Errorf("run Tesseract: %w: %.200s", cmp.Or(ctx.Err(), err), strings.TrimSpace(complaints.String()))
	}
	return parseHOCR(output, resolution)
}
