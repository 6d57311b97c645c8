package search_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

var (
	questions  = flag.String("questions", "", "folder with texts.jsonl {id, title, text} and questions.jsonl {text, relevant}")
	embedURL   = flag.String("embed-url", "", "server with which BenchmarkQuestions also scores meaning")
	embedModel = flag.String("embed-model", "", "its model")
)

type judged struct {
	ID          int
	Title, Text string
	Relevant    []int
}

func readJudged(b *testing.B, name string) (all []judged) {
	file, err := os.Open(filepath.Join(*questions, name))
	check(b, err)
	defer file.Close()
	for lines := json.NewDecoder(file); lines.More(); {
		var line judged
		check(b, lines.Decode(&line))
		all = append(all, line)
	}
	return all
}

// ndcg scores the first ten URLs, each of which ends in its text's id.
func ndcg(urls []string, relevant []int) float64 {
	var gain, ideal float64
	for i := range 10 {
		worth := 1 / math.Log2(float64(i+2))
		if i < len(relevant) {
			ideal += worth
		}
		if i >= len(urls) {
			continue
		}
		if id, _ := strconv.Atoi(strings.TrimSuffix(path.Base(urls[i]), path.Ext(urls[i]))); slices.Contains(relevant, id) {
			gain += worth
		}
	}
	return gain / ideal
}

// BenchmarkQuestions reports the mean nDCG@10 on a test collection. Run it with -benchtime 1x.
// Quotes are taken out of the questions, whose writers did not mean them to bind.
func BenchmarkQuestions(b *testing.B) {
	if *questions == "" {
		b.Skip("it needs -questions")
	}
	databaseURL := *database
	if databaseURL == "" {
		databaseURL = testenv.Database(b)
	}
	c := newCorpus(b, databaseURL)
	if c.count(`SELECT count(*) FROM fetchmill.page`) == 0 {
		for _, t := range readJudged(b, "texts.jsonl") {
			c.put(fmt.Sprint(t.ID), t.Title, "# "+t.Title+"\n\n"+t.Text+"\n")
		}
	}
	c.record(search.EmbedFlags{URL: *embedURL, Model: *embedModel})
	check(b, c.tryEmbedding())
	state, err := c.Index.Embedding(b.Context())
	check(b, err)

	asked, scores := readJudged(b, "questions.jsonl"), map[string]float64{}
	for _, q := range asked {
		score := func(name, words string, vector []float32) {
			var urls []string
			const best = `SELECT ARRAY(SELECT url FROM search($1, max_results => 10, match => 'any', embedding => $2))`
			check(b, c.conn.QueryRow(b.Context(), best, words, vector).Scan(&urls))
			scores[name] += ndcg(urls, q.Relevant) / float64(len(asked))
		}
		words := strings.ReplaceAll(q.Text, `"`, " ")
		score("words", words, nil)
		if *embedURL != "" {
			vector, err := state.Embed(b.Context(), state.QueryPrefix, q.Text)
			check(b, err)
			score("meaning", "", vector)
			score("both", words, vector)
		}
	}
	for name, score := range scores {
		b.ReportMetric(score, name+"-nDCG@10")
	}
}
