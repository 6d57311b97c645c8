// Package embeddings gets the vectors of texts from a server that speaks OpenAI's protocol.
package embeddings

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

const (
	// requestTime is enough for a large model to load, and to embed a few texts with no GPU.
	requestTime = 2 * time.Minute
	// MaxDimensions is twice what the largest models have.
	MaxDimensions = 8192
	// bytesForValue bounds an answer, which may be indented.
	bytesForValue = 48
)

// Server is a model at an address.
type Server struct {
	// URL is the root of the API, such as http://localhost:11434/v1.
	URL   string
	Model string
}

// Fault says why a server gave no vectors, and what to do. It holds no key.
type Fault struct {
	// Status is 0 if no answer came, or none that could be read.
	Status int
	// RetryAfter is the pause that the server has asked for.
	RetryAfter time.Duration
	message    string
	timedOut   bool
}

func (f *Fault) Error() string { return f.message }

// mayBlameTexts reports whether less text may fare better. llama.cpp and Ollama answer a long one with 500,
// and a firewall answers one that looks like an attack with 403.
func (f *Fault) mayBlameTexts() bool {
	switch f.Status {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
		http.StatusInternalServerError:
		return true
	default:
		return false
	}
}

// CleanURL returns the root of an API, also if it was typed with its /embeddings.
func CleanURL(typed string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(typed))
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "", errors.New("must be an http or https URL, such as http://localhost:11434/v1")
	case u.User != nil:
		return "", errors.New("must have no password, since the database keeps it; put the key in " + jobs.EmbedKeyVariable)
	}
	u.Path, u.RawPath, u.Fragment = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/embeddings"), "", ""
	return u.String(), nil
}

// client follows no redirect, which would take the texts to a server that nobody has named.
var client = &http.Client{
	Timeout:       requestTime,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func key() string { return strings.TrimSpace(os.Getenv(jobs.EmbedKeyVariable)) }

type request struct {
	Model  string   `json:"model"`
	Input  []string `json:"input"`
	Format string   `json:"encoding_format"`
}

type answer struct {
	Data []struct {
		// Index is left out by some servers if it is 0.
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	} `json:"data"`
}

// request makes one request.
func (s Server) request(ctx context.Context, texts []string) ([]Vector, *Fault) {
	body, _ := json.Marshal(request{s.Model, texts, "float"}) // cannot fail
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL, bytes.NewReader(body))
	if err != nil {
		return nil, s.fault("cannot be asked: %v", err)
	}
	post.URL.Path += "/embeddings"
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("User-Agent", jobs.Product+"/"+jobs.Version())
	if key() != "" {
		post.Header.Set("Authorization", "Bearer "+key())
	}
	response, err := client.Do(post)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, int64(len(texts)+1)*MaxDimensions*bytesForValue))
	}
	switch {
	case os.IsTimeout(err):
		fault := s.fault("does not answer in time")
		fault.timedOut = true
		return nil, fault
	case err != nil:
		return nil, s.fault("cannot be reached: %v", cmp.Or(errors.Unwrap(err), err))
	case response.StatusCode != http.StatusOK:
		return nil, s.refusal(response, body)
	}
	vectors, err := readVectors(body, len(texts))
	if err != nil {
		return nil, s.fault("does not answer as OpenAI's protocol has it: %v", err)
	}
	return vectors, nil
}

func readVectors(body []byte, count int) ([]Vector, error) {
	var got answer
	if err := json.Unmarshal(body, &got); err != nil {
		return nil, err
	}
	if len(got.Data) != count {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(got.Data), count)
	}
	vectors := make([]Vector, count)
	for _, item := range got.Data {
		switch size := len(item.Embedding); {
		case item.Index < 0 || item.Index >= count || vectors[item.Index] != nil:
			return nil, fmt.Errorf("it gave the index %d out of turn", item.Index)
		case size == 0 || size > MaxDimensions || size != len(got.Data[0].Embedding):
			return nil, fmt.Errorf("it gave a vector of %d numbers", size)
		}
		vectors[item.Index] = Vector(item.Embedding).unit()
	}
	return vectors, nil
}

func (s Server) refusal(response *http.Response, body []byte) *Fault {
	cure := ""
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		cure = "; set " + jobs.EmbedKeyVariable + " for each worker and each command that searches, and in local mode run `fetchmill stop`"
	case status == http.StatusTooManyRequests:
		cure = "; it is over its rate or its quota"
	case status < http.StatusInternalServerError:
		cure = "; check --embed-model, and --embed-url, which mostly ends in /v1"
	}
	fault := s.fault("answers %d: %.200q%s", response.StatusCode, withoutKey(explanation(body)), cure)
	fault.Status = response.StatusCode
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		fault.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(after); err == nil {
		fault.RetryAfter = time.Until(at)
	}
	return fault
}

// explanation returns the message of an error in OpenAI's form, or else the body.
func explanation(body []byte) string {
	var form struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &form) // any other form leaves it empty
	return strings.TrimSpace(cmp.Or(form.Error.Message, string(body)))
}

func withoutKey(text string) string {
	if key() == "" {
		return text
	}
	return strings.ReplaceAll(text, key(), "***")
}

func (s Server) fault(format string, args ...any) *Fault {
	return &Fault{message: s.String() + " " + fmt.Sprintf(format, args...)}
}

// String names the server in a message.
func (s Server) String() string {
	address, _, _ := strings.Cut(s.URL, "?")
	return "the embeddings server at " + address
}
