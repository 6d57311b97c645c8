package search_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

var (
	pages     = flag.Int("pages", 10_000, "pages in BenchmarkSearch")
	pageWords = flag.Int("words", 1600, "words in each")
	database  = flag.String("database", "", "URL of a database in which BenchmarkSearch keeps its pages between runs")
	exported  = flag.String("export", "", "file from `fetchmill export` whose pages BenchmarkIndex takes in place of made-up ones")
)

// oneConnection gives all the work of a pool to one server process, whose CPU time can be read.
const oneConnection = "&pool_max_conns=1"

// word returns the made-up word that is the nth most common.
func word(n uint64) string {
	letters := []byte("zq")
	for n++; n > 0; n /= 20 {
		letters = append(letters, "abcfhijklmnopqrtuvwx"[n%20])
	}
	return string(letters)
}

func phrase(ranks ...uint64) string {
	words := make([]string, len(ranks))
	for i, rank := range ranks {
		words[i] = word(rank)
	}
	return strings.Join(words, " ")
}

// putProse stores pages whose words follow Zipf's law. The word of rank 20 never follows that of rank 21, but on one page in 10,000.
func (c corpus) putProse(count int) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.3, 3, 2_000_000)
	prose := func(words int) string {
		var text strings.Builder
		for i, before := 0, uint64(0); i < words; i++ {
			next := zipf.Uint64()
			if before == 21 && next == 20 {
				next = 0
			}
			if text.WriteString(word(next)); i%50 == 49 {
				text.WriteString(".\n\n")
			} else {
				text.WriteByte(' ')
			}
			before = next
		}
		return text.String()
	}
	c.exec(`SET synchronous_commit = off`)
	for i := range count {
		text := prose(*pageWords)
		if i%10_000 == 5000 {
			text += phrase(21, 20)
		}
		c.put(fmt.Sprint(i), prose(6), text)
	}
}

// cpu returns the milliseconds of CPU that do takes, here and in Postgres. It needs Linux.
func (c corpus) cpu(do func()) float64 {
	used := func() (server time.Duration) {
		var own syscall.Rusage
		check(c.t, c.DB.Reads.QueryRow(c.t.Context(), `SELECT split_part(pg_read_file('/proc/self/schedstat'), ' ', 1)::bigint`).Scan((*int64)(&server)))
		check(c.t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
		return server + time.Duration(own.Utime.Nano()+own.Stime.Nano())
	}
	before := used()
	do()
	return (used() - before).Seconds() * 1000
}

// BenchmarkIndex measures what a page costs to index, beside to_tsvector with a GIN index. Run it with -benchtime 1x.
func BenchmarkIndex(b *testing.B) {
	c := newCorpus(b, testenv.Database(b)+oneConnection)
	if *exported == "" {
		c.putProse(*pages)
	} else {
		file, err := os.Open(*exported)
		check(b, err)
		defer file.Close()
		for lines, i := json.NewDecoder(file), 0; lines.More(); i++ {
			var page struct{ Title, Markdown string }
			check(b, lines.Decode(&page))
			c.put(fmt.Sprint(i), page.Title, page.Markdown)
		}
	}
	count := float64(c.count(`SELECT count(*) FROM fetchmill.page`))
	report := func(sql, unit string) { b.ReportMetric(float64(c.count(sql))/count, unit) }
	run := func(sql string) {
		_, err := c.DB.Reads.Exec(b.Context(), sql)
		check(b, err)
	}
	report(`SELECT sum(octet_length(markdown)) FROM fetchmill.version`, "markdown-B/page")
	b.ReportMetric(c.cpu(func() {
		c.index()
		run(`SELECT gin_clean_pending_list('fetchmill.search_entry_terms')`)
	})/count, "cpu-ms/page")
	report(`SELECT pg_total_relation_size('fetchmill.search_entry')`, "B/page")
	b.ReportMetric(c.cpu(func() {
		run(`CREATE TABLE plain (words tsvector); CREATE INDEX plain_words ON plain USING gin (words);
			INSERT INTO plain SELECT to_tsvector('english', title || ' ' || markdown) FROM fetchmill.version;
			SELECT gin_clean_pending_list('plain_words')`)
	})/count, "to_tsvector-cpu-ms/page")
	report(`SELECT pg_total_relation_size('plain')`, "to_tsvector-B/page")
}

// BenchmarkSearch measures the median CPU time for the ten best matches, with their snippets. Run it with -benchtime 1x.
func BenchmarkSearch(b *testing.B) {
	c := newCorpus(b, cmp.Or(*database, testenv.Database(b))+oneConnection)
	if c.count(`SELECT count(*) FROM fetchmill.page`) == 0 {
		c.putProse(*pages)
	}
	c.index()
	median := func(name string, queries ...search.Query) {
		var times []float64
		for i := range max(5, len(queries)) {
			query := queries[i%len(queries)]
			query.Limit = 10
			times = append(times, c.cpu(func() {
				_, err := c.Index.Search(b.Context(), query)
				check(b, err)
			}))
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2], name+"-ms")
	}
	median("rare", text(word(200_000)))
	median("common", text(word(300)))
	median("everywhere", text(word(0)))
	median("three-common", text(phrase(5, 40, 150)))
	median("common-phrase", text(`"`+phrase(0, 1)+`"`))
	median("rare-phrase", text(`"`+phrase(300, 2000)+`"`))
	median("rare-phrase-of-words-everywhere", text(`"`+phrase(21, 20)+`"`))
	median("question", search.Query{Text: "how does the " + phrase(30, 80, 150, 300, 700, 1500, 4000, 20_000), Any: true})

	// One to three words, drawn as often as pages have them, but for the 100 commonest, which stand for stop words.
	random := rand.New(rand.NewPCG(3, 4))
	zipf := rand.NewZipf(random, 1.3, 103, 2_000_000)
	mix := make([]search.Query, 101)
	for i := range mix {
		mix[i] = text(phrase([]uint64{100 + zipf.Uint64(), 100 + zipf.Uint64(), 100 + zipf.Uint64()}[:1+random.IntN(3)]...))
	}
	median("mixed", mix...)
}
