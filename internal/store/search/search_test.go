package search_test

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store"
	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/jobs"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// corpus is a database whose pages are written by hand.
type corpus struct {
	*store.Store
	t    testing.TB
	conn *pgx.Conn
}

func newCorpus(t testing.TB, databaseURL string) corpus {
	t.Helper()
	c := openCorpus(t, databaseURL)
	check(t, c.DB.Migrate(t.Context()))
	return c
}

func openCorpus(t testing.TB, databaseURL string) corpus {
	t.Helper()
	db, err := store.Open(t.Context(), databaseURL)
	check(t, err)
	t.Cleanup(db.Close)
	conn, err := pgx.Connect(t.Context(), strings.Replace(databaseURL, oneConnection, "", 1))
	check(t, err)
	t.Cleanup(func() { conn.Close(t.Context()) })
	return corpus{db, t, conn}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (c corpus) exec(sql string, args ...any) {
	c.t.Helper()
	_, err := c.conn.Exec(c.t.Context(), sql, args...)
	check(c.t, err)
}

// put makes a new version the page of a URL. A bare name is on example.org.
func (c corpus) put(name, title, markdown string) {
	c.t.Helper()
	u, _ := jobs.URL("https://example.org/").Resolve(name)
	c.exec(`
		WITH c AS (
			INSERT INTO fetchmill.version (url_key, visit_id, extractor_version, private, url, site, content_type,
			                               extractor, selector, markdown_sha256, title, markdown, links)
			VALUES (fetchmill.url_key($1), 0, 1, false, $1, $2, 'text/html', 'auto', '', sha256(convert_to($4, 'UTF8')), $3, $4, '')
			RETURNING url_key, id)
		INSERT INTO fetchmill.page SELECT url_key, id, 0, now(), now() FROM c
		ON CONFLICT (url_key) DO UPDATE SET version_id = excluded.version_id`, u, u.Site(), title, markdown)
}

func (c corpus) index() {
	c.t.Helper()
	for more := true; more; {
		var err error
		more, err = c.Index.IndexPages(c.t.Context())
		check(c.t, err)
	}
	check(c.t, c.Index.Settle(c.t.Context()))
}

// want compares the last parts of the URLs that are found, in their order.
func (c corpus) want(q search.Query, names string) []search.Match {
	c.t.Helper()
	if q.Limit == 0 {
		q.Limit = 10
	}
	matches, _, err := c.Index.Search(c.t.Context(), q)
	check(c.t, err)
	var got []string
	for _, m := range matches {
		got = append(got, path.Base(string(m.URL)))
		if m.Rank <= 0 || m.Rank > 1 {
			c.t.Errorf("%+v ranks %s at %v", q, m.URL, m.Rank)
		}
	}
	if !slices.Equal(got, strings.Fields(names)) {
		c.t.Errorf("%+v finds %q, want %q", q, got, names)
	}
	return matches
}

func text(query string) search.Query { return search.Query{Text: query} }

func TestQueries(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	filler := strings.Repeat("Lorem ipsum dolor sit amet. ", 30)
	c.put("title", "Budgets", "How a site is spared. "+filler)
	c.put("often", "Pace", "## Budget\n\nA budget is a budget. "+filler)
	c.put("once", "Other", filler+"There is a **budget** for [each site](https://hidden.example/secretpath). "+filler)
	c.put("copy", "Files", "It copied `max_wal_size` from handlers[name](request), at the Café MÜNCHEN.")
	c.put("zh", "文档", "我们使用Python抓取网页，然后保存到数据库。猫")
	c.put("ja", "ガイド", "東京タワーはﾃﾞｰﾀベースではありません。")
	c.put("ko", "안내", "데이터베이스를 검색합니다")
	c.put("ru", "Справка", "Очередь ЗАДАНИЙ и ΚΌΣΜΟΣ")
	c.index()

	for _, test := range []struct{ query, names, snippet string }{
		{"budget", "often title once", ""},
		{"BUDGETS -spared", "often once", "A **budget** is a **budget**. Lorem"},
		{"the budget for each site", "once title", ""},
		{`"budget for each"`, "once", "There is a **budget** **for** **each** site. Lorem"},
		{`“each budget”`, "", ""},
		{`budget -"is a budget"`, "title", ""},
		{"budget nowhere", "", ""},
		{"secretpath", "", ""},
		{"copies", "copy", "It **copied** max_wal_size from"},
		{"max_wal_size request", "copy", "**max_wal_size**"},
		{"cafe munchen", "copy", "at the **Café** **MÜNCHEN**."},
		{"the", "copy", "at **the** Café"},
		{"数据库", "zh", "保存到**数据库**。"},
		{"python 网页", "zh", "使用**Python**抓取**网页**"},
		{"猫", "zh", "**猫**"},
		{"数库", "", ""},
		{"東京", "ja", "**東京**タワー"},
		{"データベース", "ja", ""},
		{"데이터베이스", "ko", "**데이터베이스**를"},
		{"заданий κοσμος", "ru", "**ЗАДАНИЙ**"},
		{"", "", ""},
		{`-budget`, "", ""},
		{`( [ \ * " ' & | ! : % ` + "\x00\xff", "", ""},
		{`'); (copied\ "`, "copy", ""},
	} {
		matches := c.want(text(test.query), test.names)
		if len(matches) > 0 && !strings.Contains(matches[0].Snippet, test.snippet) {
			t.Errorf("the snippet for %q is %q, want %q in it", test.query, matches[0].Snippet, test.snippet)
		}
	}
	if _, _, err := c.Index.Search(t.Context(), text(strings.Repeat("x", search.MaxQuery+1))); !errors.Is(err, search.ErrLongQuery) {
		t.Errorf("a long query gives %v", err)
	}
}

func TestIndexFollowsPages(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	c.put("a", "", "walrus")
	c.put("https://other.example/b", "", "walrus and heron")
	c.Index.CatchUp(t.Context())
	c.want(text("walrus"), "a b")
	c.want(search.Query{Text: "walrus", Site: "other.example"}, "b")
	if _, _, err := c.Index.Search(t.Context(), search.Query{Text: "walrus", Batch: "none"}); !errors.Is(err, postgres.ErrNotFound) {
		t.Errorf("an unknown batch gives %v", err)
	}

	c.exec(`UPDATE fetchmill.version SET private = true WHERE url LIKE '%/a'`)
	c.want(search.Query{Text: "walrus", PublicOnly: true, Limit: 1}, "b")

	c.put("a", "", "narwhal")
	c.want(text("walrus"), "b")
	c.exec(`UPDATE fetchmill.page SET gone = true`)
	c.want(text("walrus"), "")
	c.index()
	c.exec(`UPDATE fetchmill.page SET gone = false`)
	c.index()
	c.want(text("narwhal"), "a")

	c.exec(`UPDATE fetchmill.version SET markdown = 'otter', markdown_sha256 = sha256('otter') WHERE url LIKE '%/b'`)
	c.index()
	c.want(text("otter"), "b")
	c.want(text("heron"), "")
}

// putMany stores the pages first to last, each with this text and a word of its own.
func (c corpus) putMany(first, last int, markdown string) {
	c.exec(`
		WITH c AS (
			INSERT INTO fetchmill.version (url_key, visit_id, extractor_version, private, url, site, content_type,
			                               extractor, selector, markdown_sha256, markdown, links)
			SELECT fetchmill.url_key(url), 0, 1, false, url, 'example.org', 'text/html', 'auto', '', sha256(int4send(i)), $3 || ' page' || i, ''
			FROM generate_series($1::integer, $2) AS i, concat('https://example.org/', i) AS url
			RETURNING url_key, id)
		INSERT INTO fetchmill.page SELECT url_key, id, 0, now(), now() FROM c
		ON CONFLICT (url_key) DO UPDATE SET version_id = excluded.version_id`, first, last, markdown)
}

func (c corpus) count(sql string) (n int) {
	c.t.Helper()
	check(c.t, c.conn.QueryRow(c.t.Context(), sql).Scan(&n))
	return n
}

func TestBestOfManyMatches(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	c.putMany(1, 22_000, "lighthouse")
	c.put("faint", "", "lighthouse keeper "+strings.Repeat("filler ", 5000))
	c.put("often", "", "A lighthouse, a lighthouse, and a lighthouse.")
	c.put("title", "Lighthouse", "The lighthouse.")
	var indexers sync.WaitGroup
	for range 3 {
		indexers.Go(c.index)
	}
	indexers.Wait()
	c.want(search.Query{Text: "lighthouse", Limit: 2}, "title often")
	c.want(text("lighthouse keeper"), "faint")
	c.want(text("page21999"), "21999")
	c.want(text("lighthouse page21999 -keeper"), "21999")
	c.want(text("lighthouse keeper -filler"), "")
	c.want(text(`"lighthouse keeper"`), "faint")

	// A small site is searched by its own pages' terms, and gets the ranks that the index gives.
	c.put("https://other.example/apart", "Lighthouse", "A lighthouse, and a lighthouse.")
	c.index()
	ofAll := c.want(search.Query{Text: "lighthouse", Limit: 2}, "title apart")
	if ofSite := c.want(search.Query{Text: "lighthouse", Site: "other.example"}, "apart"); ofSite[0] != ofAll[1] {
		t.Errorf("its site's search gives %+v, and that of the corpus %+v", ofSite[0], ofAll[1])
	}
	if all := c.count(`SELECT count(DISTINCT url) FROM search('lighthouse', max_results => NULL)`); all != 22_004 {
		t.Errorf("%d matches in all, want 22004", all)
	}
}

func TestWhoMayReadPagesMaySearch(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	c.put("a", "", "walrus")
	c.index()
	// Roles belong to the server, which the tests share, and so these last for one transaction.
	c.exec(`BEGIN; CREATE ROLE reader; CREATE ROLE stranger; GRANT SELECT ON pages TO reader; SET ROLE reader`)
	const query = `SELECT count(snippet) FROM search('walrus')`
	if found := c.count(query); found != 1 {
		t.Errorf("a reader finds %d pages", found)
	}
	c.exec(`SET ROLE stranger`)
	if _, err := c.conn.Exec(t.Context(), query); err == nil || !strings.Contains(err.Error(), "permission denied") {
		t.Errorf("a stranger's search gives %v", err)
	}
	c.exec(`ROLLBACK`)
}

func TestHugePage(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	var page strings.Builder
	for i := 0; page.Len() < 990_000; i++ {
		fmt.Fprintf(&page, "identifier%d ", i)
	}
	c.put("huge", "", page.String()+"inside "+strings.Repeat("x", 20_000)+" beyond")
	c.index()
	if matches := c.want(text("inside"), "huge"); len(matches) == 1 && (len(matches[0].Snippet) > 300 || !strings.Contains(matches[0].Snippet, "**inside**")) {
		t.Errorf("the snippet is %q", matches[0].Snippet)
	}
	c.want(text("beyond"), "huge")
}

func TestQuestionsNamesAndStems(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	c.put("name", "Settings", "# Settings\n\n## Disk\n\nThe boxes are running.\n\n## Memory\n\nRaise `shared_buffers`, or `a[*]`, with care.")
	c.put("apart", "Shared buffers", "Buffers are shared, and shared buffers are buffers.")
	c.put("german", "Mühlen", "Die Häuser am Fluss.")
	c.exec(`UPDATE fetchmill.version SET lang = 'de-AT' WHERE title = 'Mühlen'`)
	c.index()

	c.want(text("run box"), "name")
	c.want(text("haus"), "german")
	if matches := c.want(text("shared_buffers"), "name apart"); len(matches) > 0 &&
		(matches[0].Section != "Settings > Memory" || !strings.Contains(matches[0].Snippet, "**shared_buffers**, or a[*]")) {
		t.Errorf("the best match is %+v", matches[0])
	}
	const question = "how much memory should I raise for buffers"
	c.want(text(question), "")
	c.want(search.Query{Text: question, Any: true}, "name apart")
	c.want(search.Query{Text: question + " -care", Any: true}, "apart")
	c.want(search.Query{Text: question + ` "are shared"`, Any: true}, "apart")
}

func TestDefinitionOutranksMentions(t *testing.T) {
	c := newCorpus(t, testenv.Database(t))
	c.put("defines", "Settings", "**`work_mem` (`integer`)**\n\n- Sets the memory for one sort.")
	c.put("mentions", "Sorting", "Raise `work_mem` for a sort, then lower `work_mem`.")
	c.index()
	c.want(text("work_mem"), "defines mentions")
}
