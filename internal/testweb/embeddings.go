package testweb

import (
	"encoding/json"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
)

// Embedder is a server with OpenAI's protocol for embeddings. A vector counts a text's words, and takes synonyms for one word.
type Embedder struct {
	// URL is what --embed-url takes.
	URL string

	lock   sync.Mutex
	texts  []string
	script func(w http.ResponseWriter, r *http.Request, texts []string) (answered bool)
}

// synonyms are all the meaning that it knows.
var synonyms = map[string]string{
	"throttled": "limit", "quota": "limit", "bags": "sacks", "hourly": "hour", "automobile": "car", "physician": "doctor",
}

// NewEmbedder starts one. The model "small" has 32 dimensions, and each other one 256 of its own.
func NewEmbedder(t testing.TB) *Embedder {
	site := NewSite(t)
	e := &Embedder{URL: string(site.URL("/v1"))}
	site.Handle("/v1/embeddings", e.serve)
	return e
}

// Script lets a function answer first, until the next call. It may be nil.
func (e *Embedder) Script(script func(w http.ResponseWriter, r *http.Request, texts []string) (answered bool)) {
	e.lock.Lock()
	defer e.lock.Unlock()
	e.script = script
}

// Answer makes a handler answer all requests.
func (e *Embedder) Answer(handler http.HandlerFunc) {
	e.Script(func(w http.ResponseWriter, r *http.Request, _ []string) bool { handler(w, r); return true })
}

// Take returns the texts that have got a vector since the last call, sorted.
func (e *Embedder) Take() []string {
	e.lock.Lock()
	defer e.lock.Unlock()
	texts := e.texts
	e.texts = nil
	return slices.Sorted(slices.Values(texts))
}

func (e *Embedder) serve(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Model string
		Input []string
	}
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	e.lock.Lock()
	script := e.script
	e.lock.Unlock()
	if script != nil && script(w, r, asked.Input) {
		return
	}
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var data []item
	for i, text := range slices.Backward(asked.Input) { // the protocol promises no order
		data = append(data, item{i, VectorOf(asked.Model, text)})
	}
	e.lock.Lock()
	e.texts = append(e.texts, asked.Input...)
	e.lock.Unlock()
	_ = json.NewEncoder(w).Encode(map[string][]item{"data": data}) // the client has gone
}

// VectorOf returns what an Embedder answers for a text.
func VectorOf(model, text string) []float32 {
	vector := make([]float32, 256)
	if model == "small" {
		vector = vector[:32]
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if meant, ok := synonyms[word]; ok {
			word = meant
		}
		vector[int(crc32.ChecksumIEEE([]byte(model+word)))%len(vector)]++
	}
	return vector
}
