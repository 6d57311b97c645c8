package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/terms"
	"github.com/fetchmill/fetchmill/internal/testenv"
)

func question(query string) search.Query { return search.Query{Text: query, Any: true} }

// chapters are many sections that say nothing.
func chapters(count int) string {
	return strings.Repeat("## Chapter\n\n"+strings.Repeat("Lorem ipsum dolor sit amet. ", 20)+"\n\n", count)
}

func TestNameFindsItsDefinitionHoweverLongThePage(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	definitions := []struct{ name, markdown string }{
		{"max_wal_size", "**`max_wal_size` (`integer`)**\n\n- Bounds the log."},
		{"fsync", "**`fsync` (`boolean`)**\n\n- Flushes."},
		{"json.Decoder", "***class* json.Decoder(\\*, strict=(1, 2))**\n\n- Reads."},
		{"__len__", "**object.\\_\\_len\\_\\_(self)**\n\n- Counts."},
		{"PyList_New", "**[PyObject](https://example.org/o) \\*PyList_New(int len)**\n\n- Makes one."},
		{"--dry-run", "**-n, --dry-run**\n\n- Only shows."},
		{"MEDIA_URL", "### `MEDIA_URL`\n\nServes files."},
		{"DATABASES", "### `DATABASES`\n\nLists them."},
		{"ServerName", "## 3.1. ServerName Directive\n\nNames the host."},
		{"fs.readFile", "#### `fs.readFile(path[, options], callback)`\n\nReads."},
		{"std::vector", "## std::vector\n\nGrows."},
		{"connection pool", "## Connection pool\n\nKeeps them."},
	}
	reference := chapters(300)
	for i, d := range definitions {
		reference += d.markdown + "\n\n## Next\n\nMore.\n\n"
		c.put(fmt.Sprint("mention", i), "Notes", strings.Repeat("Then use `"+d.name+"` with care. ", 3))
		const references = "**%[1]s, [Settings](/reference)**\n\n## [`%[1]s`](https://example.org/reference)"
		c.put(fmt.Sprint("index", i), "Index", fmt.Sprintf(references, d.name))
	}
	c.put("chapter", "Databases", "# Databases\n\nThey store.")
	c.put("longer", "Other", "**`max_wal_size_limit`**\n\n- See `max_wal_size`.\n\n**len(s)**\n\n- Calls `__len__`.")
	c.put("reference", "Reference", reference)
	c.index()
	for _, d := range definitions {
		for _, anyWord := range []bool{false, true} {
			matches := c.want(search.Query{Text: d.name, Any: anyWord, Limit: 1}, "reference")
			if len(matches) == 1 && (!strings.Contains(matches[0].Snippet, "**") || strings.Contains(matches[0].Snippet, "Lorem")) {
				t.Errorf("the snippet for %s is %q", d.name, matches[0].Snippet)
			}
		}
	}
	c.want(search.Query{Text: "what is max_wal_size for", Any: true, Limit: 1}, "reference")
}

func TestWordsInOnePassageOutrankScatteredOnes(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	c.put("scattered", "", "Grease.\n\n"+chapters(3)+"Bearing.\n\n"+chapters(3)+"Weekly.")
	c.put("together", "", "Grease.\n\n"+chapters(40)+"## Bearings\n\n"+strings.Repeat("They hum. ", 70)+"\n\nGrease them weekly.")
	c.index()
	matches := c.want(text("grease bearing weekly"), "together scattered")
	if len(matches) > 0 && (matches[0].Section != "Bearings" || !strings.Contains(matches[0].Snippet, "**Grease** them **weekly**")) {
		t.Errorf("the best match is %+v", matches[0])
	}
}

func TestCopiesTakeOnePlaceAndDemotedPagesComeLast(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	for _, name := range []string{"copy", "post", "https://other.example/twin"} {
		c.put(name, "", "A walrus naps.")
	}
	c.put("revision", "Walrus", "# Walrus\n\nA walrus, a walrus.")
	c.put("faint", "", chapters(20)+"walrus")
	c.exec(`UPDATE fetchmill.version SET canonical_url = 'http://www.example.org/post/' WHERE url LIKE '%/copy' OR url LIKE '%/post'`)
	c.index()
	c.want(text("walrus"), "revision post faint")

	c.signal("revision", `{"noindex": true}`)
	c.index()
	c.want(text("walrus"), "post faint revision")
	c.want(search.Query{Text: "walrus", Any: true, Limit: 1}, "post")
	c.want(search.Query{Text: "naps", Copies: true}, "post twin copy")
	c.want(search.Query{Text: "naps", Site: "other.example"}, "twin")
}

// signal sets what a later check has found a page to say.
func (c corpus) signal(name, signals string) {
	c.t.Helper()
	c.exec(`UPDATE fetchmill.page SET signals = $2 WHERE url_key = fetchmill.url_key('https://example.org/' || $1)`, name, signals)
}

func TestPagesOfMatchesFitTogether(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 130 {
		c.put(fmt.Sprint(i), "", strings.Repeat("mill ", 1+random.IntN(5))+chapters(random.IntN(3))+strings.Repeat("weir ", random.IntN(5)))
	}
	c.index()
	const differing = `
		SELECT count(*)
		FROM (SELECT ARRAY(SELECT url FROM search('mill weir', match => 'any', max_results => NULL, copies => true))) AS w (whole),
		     generate_series(0, 120, 30) AS skip
		WHERE whole[skip + 1 : skip + 30] <> ARRAY(SELECT url FROM search('mill weir', NULL, NULL, 30, false, 'any', skip, copies => true))`
	if n := c.count(differing); n > 0 {
		t.Errorf("%d parts differ from the whole", n)
	}
}

func TestCommonWordsOfAQuestionStillFindTheirPages(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	var common []string
	for i := range 210 {
		common = append(common, word(uint64(i)))
	}
	c.putMany(1, 500, strings.Join(common, " ")) // over 100,000 postings
	c.put("rare", "", "walrus")
	c.index()
	c.want(search.Query{Text: "walrus " + strings.Join(common, " "), Any: true, Limit: 1}, "rare")
	c.want(search.Query{Text: `page7 "` + strings.Join(common, " ") + `"`, Limit: 2}, "7")
	var found int
	const all = `SELECT count(*) FROM search($1, match => 'any', max_results => NULL)`
	check(t, c.conn.QueryRow(t.Context(), all, "walrus "+strings.Join(common, " ")).Scan(&found))
	if found != 501 {
		t.Errorf("%d matches, want 501", found)
	}
}

func TestScatteredPairsAreNoWord(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	c.put("scattered", "", "ソースとメッセージとユーセンス。数据和据库。")
	c.put("whole", "", "朝はフランクソーセージです。数据库")
	c.put("cooking", "", "料理")
	c.index()
	c.want(text("ソーセージ"), "whole")
	c.want(text("数据库"), "whole")
	c.want(question("ソーセージ"), "whole")
	c.want(question("ソーセージの料理"), "whole cooking")
	c.want(question("数据库"), "whole scattered")
}

func TestIndexFollowsTheStemmers(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	c.put("a", "", "Die Kinder")
	c.index()
	c.want(text("kind"), "")
	c.exec(`ALTER TEXT SEARCH DICTIONARY english_stem (language = german)`)
	if waiting, rebuilding, err := c.Index.Unindexed(t.Context()); waiting != 1 || !rebuilding {
		t.Errorf("%d pages wait, rebuilding is %v, with %v", waiting, rebuilding, err)
	}
	c.index()
	c.want(text("kind"), "a")
}

func TestReaderIsToldThatPagesWait(t *testing.T) {
	t.Parallel()
	database := testenv.Database(t)
	c := newCorpus(t, database)
	role := "reader_" + c.conn.Config().Database
	c.exec(fmt.Sprintf(`CREATE ROLE %[1]s LOGIN PASSWORD 'p'; CALL fetchmill.grant_reading('%[1]s')`, role))
	reader := openCorpus(t, database+"&password=p&user="+role)
	if !reader.Index.CatchUp(t.Context()) {
		t.Error("an empty corpus is incomplete")
	}
	for _, last := range []int{3, 260} {
		c.putMany(1, last, "walrus")
		if reader.Index.CatchUp(t.Context()) {
			t.Errorf("a reader is not told of %d pages", last)
		}
	}
	c.index()
	reader.want(search.Query{Text: "walrus page7", Any: true, Limit: 1}, "7")
}

// Pages are split in Go, and queries in SQL.
func TestGoAndSQLAgreeOnWordsAndNames(t *testing.T) {
	t.Parallel()
	c := newCorpus(t, testenv.Database(t))
	var samples []string
	// Every character of these blocks stands once between two letters. Unicode has long settled their case and their forms.
	for _, block := range [][2]rune{
		{1, 0x17f}, {0x386, 0x3ce}, {0x400, 0x45f}, {0x5d0, 0x6d5}, {0x901, 0x970}, {0xe01, 0xf00}, {0x1fff, 0x2064}, {0x2100, 0x2138},
		{0x2bfe, 0x2bff}, {0x3000, 0x3101}, {0x9ffe, 0xa001}, {0xabff, 0xac01}, {0xd7ae, 0xd7b0}, {0xf8ff, 0xf901}, {0xfb00, 0xfb06},
		{0xfdfc, 0xfe0f}, {0xff01, 0xff9f}, {0x1f000, 0x1f001}, {0x1faff, 0x1fb00}, {0x20000, 0x20001},
	} {
		for r := block[0]; r <= block[1]; r++ {
			samples = append(samples, "x"+string(r)+"Y")
		}
	}
	samples = append(samples, "ΟΔΟΣ ΟΔΟΣ", "İstanbul", "__init__", "a.__b")
	samples = append(samples, "std::vector", `A\B`, "--dry-run now", "東京タワー 2", "e\u0301te\u0301")
	type split struct {
		Words []string
		Name  string
	}
	splits, err := postgres.Collect[split](t.Context(), c.conn, `
		SELECT ARRAY(SELECT fetchmill.unaccent(folded) FROM fetchmill.words(normalize(sample, NFKC)) WHERE folded <> '' ORDER BY place),
		       (SELECT words[1] FROM fetchmill.terms_of(sample, 'all') WHERE role = 'defined' AND words[1] = lower(words[1])
		        ORDER BY stress DESC LIMIT 1)
		FROM unnest($1::text[]) AS sample`, samples)
	check(t, err)
	for i, sample := range samples {
		words, name := terms.Read(sample)
		var plain []string
		check(t, c.conn.QueryRow(t.Context(), `SELECT ARRAY(SELECT fetchmill.unaccent(unnest($1::text[])))`, words).Scan(&plain))
		if !slices.Equal(plain, splits[i].Words) || name != splits[i].Name {
			t.Errorf("%+q is %+q and %+q in Go, but %+q in SQL", sample, plain, name, splits[i])
		}
	}
}
