package client

import (
	"strings"
	"time"

	udiff "github.com/aymanbagabas/go-udiff"

	"github.com/fetchmill/fetchmill/internal/store/corpus"
)

// Diff returns the unified diff of two versions' Markdown, which is empty if they are the same.
func Diff(old, current corpus.Page) string {
	label := func(p corpus.Page) string { return string(p.URL) + "\t" + p.ChangedAt.UTC().Format(time.RFC3339) }
	lines := func(p corpus.Page) string { return strings.TrimSuffix(p.Markdown, "\n") + "\n" }
	return udiff.Unified(label(old), label(current), lines(old), lines(current))
}
