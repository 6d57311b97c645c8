// Package model does all that can change the corpus, at random and at once, and checks what must hold whatever the order.
package model

import (
	"context"
	"flag"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/export"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

var (
	seed     = flag.Uint64("model.seed", 1, "seed of the steps; their timing is left to the machine")
	rounds   = flag.Int("model.rounds", 4, "least number of rounds")
	duration = flag.Duration("model.for", 0, "go on for this long")
)

func TestMain(m *testing.M) { testenv.Main(m) }

type step func(context.Context, *rand.Rand) error

func TestCopiesFollowTheCorpus(t *testing.T) {
	w, random, began := newWorld(t), rand.New(rand.NewPCG(*seed, 0)), time.Now()
	consumers := w.consumers()
	round := 0
	for ; (round < *rounds || time.Since(began) < *duration) && !t.Failed(); round++ {
		w.whilePulling(consumers, func() { w.stir(random) })
		w.settle()
		for _, c := range consumers {
			w.wantExact(c)
		}
		w.wantSecretsKept()
		w.wantReadsToChangeNothing(random)
	}
	t.Logf("%d rounds with seed %d", round, *seed)
}

// consumers has each format with no filter, and each filter for the corpus and for a batch, in the formats by turns.
func (w *world) consumers() (all []*consumer) {
	formats := []export.Options{
		{Format: export.JSONL}, {Format: export.Chunks}, {Format: export.Parquet, Out: ".parquet"},
		{Format: export.Markdown}, {Format: export.Chunks, Out: ".parquet"}, {Format: export.WARC, Out: ".warc"},
	}
	filters := append(make([]export.Options, len(formats)), []export.Options{
		{DropDuplicates: true}, {DropOptedOut: true}, {Where: "meta ->> 'tag' = 'a'"}, {Where: "data::text LIKE '%price 1%'"},
		{Site: []export.Host{export.Host(w.sites[1].URL("/").Authority())}}, {Where: "bytes % 2 = 0"},
		{Where: "length(markdown) % 2 = 0"}, {Batch: "crawl", Where: "length(title || markdown) % 2 = 0", DropDuplicates: true},
		{Batch: "list"}, {Batch: "crawl"}, {Batch: "shop", DropOptedOut: true}, {Batch: "ada"}, {Batch: "titles", DropDuplicates: true},
		{Batch: "crawl", DropDuplicates: true, DropOptedOut: true}, {Batch: "shop", Where: "fields ->> 'sku' LIKE '1%'"},
	}...)
	for i, o := range filters {
		o.Format, o.Out, o.ChunkSize = formats[i%len(formats)].Format, formats[i%len(formats)].Out, 200
		all = append(all, &consumer{Options: o, client: w.Client, dir: w.t.TempDir()})
	}
	return all
}

func (w *world) whilePulling(consumers []*consumer, do func()) {
	var pulling sync.WaitGroup
	stirring, stop := context.WithCancel(w.t.Context())
	for some := range slices.Chunk(consumers, len(consumers)/2+1) {
		pulling.Go(func() {
			for i := 0; stirring.Err() == nil; i++ {
				w.check(some[i%len(some)].pull(w.t.Context()))
			}
		})
	}
	do()
	stop()
	pulling.Wait()
}

// stir runs several actors at once, each of which edits a site before each of its steps.
func (w *world) stir(random *rand.Rand) {
	var acting sync.WaitGroup
	for _, steps := range [][]step{
		{w.submit}, {w.submit, w.crawl}, {w.read, w.readOtherwise},
		{w.delete, w.prune, w.reextract, w.read},
	} {
		own := rand.New(rand.NewPCG(random.Uint64(), 0))
		acting.Go(func() {
			for range 5 {
				pick(own, w.sites...).edit(own)
				next := pick(own, steps...)
				if err := next(w.t.Context(), own); err != nil {
					w.t.Errorf("%s: %v", runtime.FuncForPC(reflect.ValueOf(next).Pointer()).Name(), err)
				}
			}
		})
	}
	acting.Wait()
}

func (w *world) settle() {
	testenv.Eventually(w.t, "all work has ended", func() bool { return !w.Busy(w.t.Context()) })
}

// whole returns what a whole export with these options has.
func (w *world) whole(o export.Options) holdings {
	o.ChangedSince, o.ChunkSize = time.Time{}, 200
	fresh := &consumer{Options: o, client: w.Client, dir: testenv.Dir(w.t)}
	w.check(fresh.pull(w.t.Context()))
	return fresh.held
}

func (w *world) wantExact(c *consumer) {
	w.check(c.pull(w.t.Context()))
	whole := w.whole(c.Options)
	for _, key := range slices.Concat(slices.Collect(maps.Keys(whole)), slices.Collect(maps.Keys(c.held))) {
		if !slices.Equal(whole[key], c.held[key]) {
			w.t.Errorf("%s: for %s the copy has\n%s\nand a whole export\n%s", c, key, c.held[key], whole[key])
			return
		}
	}
}

func (w *world) wantSecretsKept() {
	others := map[string]string{"list": secret, "shop": secret, "crawl": secret, "ada": secret + " bob", "bob": secret + " ada"}
	for batch, hidden := range others {
		held := w.whole(export.Options{Batch: batch})
		for url, records := range held {
			if strings.Contains(records[0], hidden) {
				w.t.Errorf("batch %s exports %s with %q", batch, url, hidden)
			}
		}
		if len(held) > 0 {
			w.wantNoMatch(fetchmill.Query{Text: `"` + hidden + `"`, Batch: batch})
		}
	}
	w.wantNoMatch(fetchmill.Query{Text: secret, PublicOnly: true})
	for url, records := range w.whole(export.Options{}) {
		if strings.Contains(records[0], secret) != strings.Contains(records[0], `"private":true`) {
			w.t.Errorf("%s is not marked as it should be: %s", url, records[0])
		}
	}
}

func (w *world) wantNoMatch(q fetchmill.Query) {
	if results, err := w.Search(w.t.Context(), q); err != nil || len(results.Matches) > 0 {
		w.t.Errorf("%+v finds %v, %v", q, results.Matches, err)
	}
}

// wantReadsToChangeNothing looks at the pages that the operator's batches own, whatever the origin has come to say since.
func (w *world) wantReadsToChangeNothing(random *rand.Rand) {
	owned := export.Options{Where: `url IN (
		SELECT r.url FROM fetchmill.page p JOIN fetchmill.reading r USING (visit_id) WHERE p.recipe ->> 'policy' IS NULL)`}
	before := w.whole(owned)
	for range 4 {
		w.check(w.readOtherwise(w.t.Context(), random))
	}
	w.settle()
	if after := w.whole(owned); !maps.EqualFunc(before, after, slices.Equal) {
		w.t.Errorf("reads in other ways have turned\n%s\ninto\n%s", before, after)
	}
}
