package terms_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fetchmill/fetchmill/internal/store/reports"
	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

var (
	pages     = flag.Int("pages", 10_000, "pages in BenchmarkSearch")
	pageWords = flag.Int("words", 1600, "words in each")
	rival     = flag.Bool("tsvector", false, "index them with to_tsvector and GIN as well")
)

// oneConnection gives all the work to one server process, whose CPU time can be read.
const oneConnection = "&pool_max_conns=1"

// word returns the made-up word that is the nth most common.
func word(n uint64) string {
	letters := []byte("zq")
	for n++; n > 0; n /= 20 {
		letters = append(letters, "abcfhijklmnopqrtuvwx"[n%20])
	}
	return string(letters)
}

func prose(zipf *rand.Zipf, words int) string {
	var text strings.Builder
	for i := range words {
		if text.WriteString(word(zipf.Uint64())); i%50 == 49 {
			text.WriteString(".\n\n")
		} else {
			text.WriteByte(' ')
		}
	}
	return text.String()
}

type number struct{ value time.Duration }

func (*number) Header([]string) {}
func (n *number) Row(cells []reports.Cell) error {
	_, err := fmt.Sscan(string(cells[0].Text), &n.value)
	return err
}

// cpu returns the milliseconds of CPU that do takes, here and in Postgres. It needs Linux.
func (c corpus) cpu(do func()) float64 {
	used := func() time.Duration {
		var server number
		var own syscall.Rusage
		check(c.t, c.Reports.Query(c.t.Context(), `SELECT pg_read_file('/proc/self/schedstat')`, &server))
		check(c.t, syscall.Getrusage(syscall.RUSAGE_SELF, &own))
		return server.value + time.Duration(own.Utime.Nano()+own.Stime.Nano())
	}
	before := used()
	do()
	return (used() - before).Seconds() * 1000
}

// BenchmarkSearch indexes and searches pages whose words follow Zipf's law. Run it with -benchtime 1x.
func BenchmarkSearch(b *testing.B) {
	c := newCorpus(b, testenv.Database(b)+oneConnection)
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.3, 3, 2_000_000)
	c.exec(`SET synchronous_commit = off`)
	for i := range *pages {
		c.put(fmt.Sprint(i), prose(zipf, 6), prose(zipf, *pageWords))
	}
	perPage := func(sql string) (size float64) {
		check(b, c.conn.QueryRow(b.Context(), sql).Scan(&size))
		return size / float64(*pages)
	}
	b.ReportMetric(perPage(`SELECT sum(octet_length(markdown)) FROM fetchmill.version`), "markdown-B/page")
	b.ReportMetric(c.cpu(c.index)/float64(*pages), "index-cpu-ms/page")
	b.ReportMetric(perPage(`SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relname LIKE 'search%' AND relkind = 'r'`), "index-B/page")
	b.ReportMetric(perPage(`SELECT sum(postings) FROM fetchmill.search_segment`), "keys/page")

	for name, query := range map[string]string{
		"commonest": word(0), "common": word(300), "rare": word(200_000),
		"rare-and-common": word(50_000) + " " + word(3), "three-common": word(5) + " " + word(40) + " " + word(150), "phrase": `"` + word(0) + " " + word(1) + `"`,
	} {
		const rounds = 5
		b.ReportMetric(c.cpu(func() {
			for range rounds {
				_, err := c.Index.Search(b.Context(), search.Query{Text: query, Limit: 10})
				check(b, err)
			}
		})/rounds, name+"-cpu-ms")
	}

	if *rival {
		c.exec(`CREATE TABLE rival (words tsvector); CREATE INDEX ON rival USING gin (words)`)
		var before, after float64
		const used = `SELECT split_part(pg_read_file('/proc/self/schedstat'), ' ', 1)::float8 / 1e6`
		before = perPage(used)
		c.exec(`INSERT INTO rival SELECT to_tsvector('english', title || ' ' || markdown) FROM fetchmill.version`)
		after = perPage(used)
		b.ReportMetric(after-before, "tsvector-cpu-ms/page")
		b.ReportMetric(perPage(`SELECT pg_total_relation_size('rival')`), "tsvector-B/page")
	}
}
