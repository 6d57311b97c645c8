package embeddings

import (
	"context"
	"math"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// firstBatch and maxBatch count the texts of one request.
	firstBatch, maxBatch = 16, 64
	// shortText is a length, in characters, that every model takes.
	shortText = 64
)

// Vector has a length of 1, or is all 0.
type Vector []float32

func (v Vector) unit() Vector {
	var sum float64
	for _, value := range v {
		sum += float64(value) * float64(value)
	}
	for i := 0; sum > 0 && i < len(v); i++ {
		v[i] = float32(float64(v[i]) / math.Sqrt(sum))
	}
	return v
}

// Batcher finds how many texts a server takes at once. The zero value is ready.
type Batcher struct{ size int }

// Next embeds some of the first texts, at least one, and returns a vector for each. That of a text which the server refuses is nil.
func (b *Batcher) Next(ctx context.Context, s Server, prefix string, texts []string) ([]Vector, error) {
	if b.size == 0 {
		b.size = firstBatch
	}
	for len(texts) > 1 && b.size > 1 {
		batch := make([]string, min(b.size, len(texts)))
		for i := range batch {
			batch[i] = prefix + texts[i]
		}
		vectors, fault := s.request(ctx, batch)
		if fault == nil {
			b.size = min(maxBatch, b.size+1)
			return vectors, nil
		}
		// A limit on tokens for each minute may be less than one batch.
		if fault.mayBlameTexts() || fault.timedOut || fault.Status == http.StatusTooManyRequests || fault.Status == http.StatusGatewayTimeout {
			b.size = len(batch) / 2
		}
		if !fault.mayBlameTexts() {
			return nil, fault
		}
	}
	vector, err := s.Embed(ctx, prefix, texts[0])
	if err != nil {
		return nil, err
	}
	b.size = max(b.size, 2)
	return []Vector{vector}, nil
}

// Embed returns the vector of one text. If that is too long for the model, it is the mean of those of its halves.
// It is nil if the server takes other texts, but no part of this one.
func (s Server) Embed(ctx context.Context, prefix, text string) (Vector, error) {
	vectors, fault := s.request(ctx, []string{prefix + text})
	switch {
	case fault == nil:
		return vectors[0], nil
	case !fault.mayBlameTexts():
		return nil, fault
	case utf8.RuneCountInString(text) <= shortText:
		_, err := s.Probe(ctx)
		return nil, err
	}
	var sum Vector
	for _, half := range halves(text) {
		vector, err := s.Embed(ctx, prefix, half)
		if err != nil {
			return nil, err
		}
		if sum == nil {
			sum = vector
			continue
		}
		for i := range min(len(sum), len(vector)) {
			sum[i] += vector[i]
		}
	}
	return sum.unit(), nil
}

// Probe embeds one word, and returns how many numbers the model's vectors have.
func (s Server) Probe(ctx context.Context) (dimensions int, err error) {
	vectors, fault := s.request(ctx, []string{"test"})
	if fault != nil {
		return 0, fault
	}
	return len(vectors[0]), nil
}

// halves cuts a text at a space near its middle, or else between two characters.
func halves(text string) [2]string {
	characters := []rune(text)
	middle := len(string(characters[:len(characters)/2]))
	if space := strings.LastIndexFunc(text[:middle], unicode.IsSpace); space > middle*3/4 {
		middle = space
	}
	return [2]string{text[:middle], text[middle:]}
}
