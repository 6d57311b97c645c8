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
	"github.com/fetchmill/fetchmill/internal/testweb"
)

var (
	pages     = flag.Int("pages", 10_000, "pages in BenchmarkSearch")
	pageWords = flag.Int("words", 1600, "words in each")
	database  = flag.String("database", "", "URL of a database in which a benchmark keeps its pages between runs")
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

// distinctPages is how many pages BenchmarkSearch makes up. A larger corpus repeats their words under other URLs and hashes.
const distinctPages = 10_000

// multiply makes a corpus that is indexed some times as large.
func (c corpus) multiply(times int) {
	c.exec(`DROP INDEX fetchmill.search_entry_terms; SET maintenance_work_mem = '1GB'; SET session_replication_role = replica`)
	for n := 1; n < times; n++ {
		c.exec(`
			WITH twin AS (
				SELECT c.*, id + $1::integer * $2::integer AS new_id, url || '-' || $1 AS new_url FROM fetchmill.version c WHERE id <= $2
			), version AS (
				INSERT INTO fetchmill.version (id, url_key, visit_id, extractor_version, private, url, site, content_type,
				                               markdown_sha256, title, markdown, links)
				SELECT new_id, fetchmill.url_key(new_url), 0, 1, false, new_url, site, content_type, sha256(int8send(new_id)), title, markdown, ''
				FROM twin
			), page AS (
				INSERT INTO fetchmill.page SELECT fetchmill.url_key(new_url), new_id, 0, now(), now() FROM twin
			), pairs AS (
				INSERT INTO fetchmill.search_pairs
				SELECT new_id, 0, language, filter FROM twin JOIN fetchmill.search_pairs p ON p.version_id = twin.id)
			INSERT INTO fetchmill.search_entry
			SELECT new_id, fetchmill.url_key(new_url), length, title_length, part, false, language, e.site,
			       terms, stems, passages, false, ballast
			FROM twin JOIN fetchmill.search_entry e ON e.version_id = twin.id`, n, distinctPages)
	}
	c.exec(`CREATE INDEX search_entry_terms ON fetchmill.search_entry USING gin (terms)`)
	c.exec(`VACUUM ANALYZE fetchmill.search_entry, fetchmill.page`)
}

// putVectors gives each page two chunks, whose vectors are drawn from 20,000 random ones.
func (c corpus) putVectors(server *testweb.Embedder) {
	c.record(search.EmbedFlags{URL: server.URL, Model: "m"})
	c.exec(`
		SET session_replication_role = replica;
		TRUNCATE fetchmill.embed_backlog;
		CREATE TEMP TABLE drawn AS SELECT n, vector, fetchmill.signs(vector) FROM generate_series(0, 19999) AS n,
		    LATERAL (SELECT ARRAY(SELECT (7000 * (random() - 0.5))::smallint FROM generate_series(1, 256) WHERE n >= 0)) AS v (vector);
		WITH chunk AS (
			SELECT gen_random_uuid() AS id, url_key, version_id, site, vector, signs
			FROM fetchmill.search_entry, generate_series(0, 1) AS half, drawn WHERE n = (2 * version_id + half) % 20000
		), vector AS (INSERT INTO fetchmill.search_vector SELECT id, vector FROM chunk)
		INSERT INTO fetchmill.search_chunk SELECT id, url_key, id, version_id, model, '[0, 3]', site, signs FROM chunk, fetchmill.embedder;
		ANALYZE fetchmill.search_chunk`)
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
	b.ReportMetric(c.cpu(c.index)/count, "cpu-ms/page")
	report(`SELECT pg_total_relation_size('fetchmill.search_entry') + pg_total_relation_size('fetchmill.search_pairs')`, "B/page")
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
		c.putProse(min(*pages, distinctPages))
		c.index()
		c.multiply(*pages / distinctPages)
	}
	c.record(search.EmbedFlags{URL: "none"})
	median := func(name string, queries ...search.Query) {
		var times []float64
		for i := range max(5, len(queries)) {
			query := queries[i%len(queries)]
			query.Limit = 10
			times = append(times, c.cpu(func() {
				_, _, err := c.Index.Search(b.Context(), query)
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
	var many []uint64
	for rank := 100.0; rank < 50_000; rank *= 1.17 {
		many = append(many, uint64(rank))
	}
	median("question-of-40-words", search.Query{Text: phrase(many...), Any: true})

	// One to three words, drawn as often as pages have them, but for the 100 commonest, which stand for stop words.
	random := rand.New(rand.NewPCG(3, 4))
	zipf := rand.NewZipf(random, 1.3, 103, 2_000_000)
	mix := make([]search.Query, 101)
	for i := range mix {
		mix[i] = text(phrase([]uint64{100 + zipf.Uint64(), 100 + zipf.Uint64(), 100 + zipf.Uint64()}[:1+random.IntN(3)]...))
	}
	median("mixed", mix...)

	c.putVectors(testweb.NewEmbedder(b))
	median("question-with-vectors", question("how does the "+phrase(30, 80, 150, 300, 700, 1500, 4000, 20_000)))
}
