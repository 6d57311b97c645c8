package mcptools

import (
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/jobs"
)

// The errors that no job has.
const (
	codeStillRunning jobs.Code = "still_running"
	codeUnavailable  jobs.Code = "unavailable"
	codeCancelled    jobs.Code = "cancelled"
	codeNotFound     jobs.Code = "not_found"
)

// maxReply bounds the JSON of our own tools, in bytes. No token is shorter than a byte, and few are shorter than two,
// so a reply stays under 20,000 tokens in any language, also for a client that shows both its text and its structure.
const maxReply = 19_000

type reply struct {
	text   string
	isJSON bool
	// failure is set if the protocol is to mark the reply as an error.
	failure jobs.Code
}

func jsonReply[T any](value T) reply { return reply{text: encode(value), isJSON: true} }

// flatFailure is a failure as JSON.
type flatFailure struct {
	Error jobs.Code `json:"error"`
	jobs.Detail
}

// ownTool gives a request the failures of our own tools.
type ownTool struct{}

func (ownTool) failed(failure *jobs.Failure) reply {
	detail := failure.Detail
	detail.Message, detail.Hint = clip(detail.Message, longestText), clip(detail.Hint, longestText)
	answer := jsonReply(flatFailure{failure.Code, detail})
	answer.failure = failure.Code
	return answer
}

// encode leaves < and & alone, since their escapes would reach the model.
func encode[T any](value T) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data
	return strings.TrimSuffix(out.String(), "\n")
}

// fitting returns the length of the longest start of text, in whole characters, that takes at most room bytes in JSON.
func fitting(text string, room int) int {
	for i, c := range text {
		switch c {
		case '"', '\\', '\n', '\t':
			room -= len(`\n`)
		case '<', '>', '&', '\u2028', '\u2029', utf8.RuneError:
			room -= len(`\u003c`)
		default:
			if room -= utf8.RuneLen(c); c < ' ' {
				room -= len(`u0001`)
			}
		}
		if room < 0 {
			return i
		}
	}
	return len(text)
}

// clip shortens text to about room bytes of JSON.
func clip(text string, room int) string {
	if n := fitting(text, room); n < len(text) {
		return text[:n] + "…"
	}
	return text
}

// leading returns the first of items that take at most room bytes in JSON. It is never nil.
func leading[T any](items []T, room int) []T {
	kept := []T{}
	for _, item := range items {
		if room -= len(encode(item)) + len(","); room < 0 {
			break
		}
		kept = append(kept, item)
	}
	return kept
}

// roomIn returns the bytes that a reply has left beside value, less some for its numbers and a note.
func roomIn[T any](value T) int { return maxReply - len(encode(value)) - 400 }

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
