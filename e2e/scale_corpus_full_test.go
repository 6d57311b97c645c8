//go:build full

package e2e

import (
	"fmt"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/testweb"
)

const (
	// modelPages are really fetched, and the large corpus copies their rows.
	modelPages = 20
	// weeks is how often the batch "year" has been refreshed. Each of its pages has changed every fourth week.
	weeks = 52
)

// modelPage has "wheel" on every page, "halfa" on every second one, and "partt" on one in twenty.
func modelPage(w http.ResponseWriter, r *http.Request) {
	n, _ := strconv.Atoi(path.Base(r.URL.Path))
	testweb.Serve("text/markdown", fmt.Sprintf("# Mill\n\nThe wheel turns by day and night, for half%c and part%c.\n", 'a'+n%2, 'a'+n))(w, r)
}

// fetchModels starts the batches of a large corpus, which a worker must serve.
func (f *fleet) fetchModels(api apiServer) {
	urls := pageURLs(pageSite(f.t, modelPage), "model", modelPages)
	f.enqueue("large", urls)
	f.await(fmt.Sprint(modelPages), `SELECT count(*) FROM fetchmill.search_chunk`)
	f.enqueue("year", urls[:1])
	f.enqueue("members", urls[1:2], "--header", "Authorization: Bearer flour")
	job := api.want(http.StatusOK, "POST /v2/batch/scrape", object{"urls": urls[2:3]})
	f.awaitDone(fmt.Sprint("v2-", job["id"]), 1)
	f.await("false", `SELECT fetchmill.has_search_work()`)
	f.exec(`
		CREATE TABLE model AS
		SELECT split_part(url, '/', 6)::integer AS number, id AS visit_id, version_id, url_key, body_sha256,
		       (SELECT id FROM fetchmill.search_chunk WHERE version_id = v.version_id) AS chunk_id
		FROM fetchmill.visit v WHERE batch = 'large';
		CREATE TABLE filled AS SELECT 0 AS pages`)
}

// A layer is one check each of some pages, by one batch.
type layer struct {
	batch string
	// every says that it has every so manyth page.
	every int
	// number keeps its ids apart from those of other layers. stores is the layer whose version it has found.
	number, stores int
	change         string
	daysAgo        int
	private        bool
}

// checksSQL lists a layer's checks. A site has ten pages, and one page in a thousand has the text of the one before it.
const checksSQL = `
	SELECT n, url, site, fetchmill.url_key(url) AS key, n % @models AS model, now() - make_interval(days => @days_ago) AS at,
	       -(@number::bigint << 32) - n AS id, -(@stores::bigint << 32) - n AS version,
	       sha256(int8send((@stores::bigint << 32) + n - (n % 1000 = 999)::integer)) AS text_hash,
	       sha256(int8send(-(@stores::bigint << 32) - n)) AS hash,
	       @batch::text AS batch, (SELECT id FROM fetchmill.batch WHERE name = @batch) AS batch_id,
	       @change::text AS change, @private::boolean AS private
	FROM generate_series(@first::integer, @last::integer) n,
	     concat('site', n / 10, '.example') site, concat('https://', site, '/', n) url
	WHERE n % @every = 0 OFFSET 0`

// copyModels gives a table a row for each check c. It is a row of the model's, but for the columns that it sets.
// So it needs no change when a table gains a column.
func (f *fleet) copyModels(table, isModel, set string) string {
	values := map[string]string{}
	for assignment := range strings.SplitSeq(set, ";") {
		column, value, _ := strings.Cut(strings.TrimSpace(assignment), " = ")
		values[column] = value
	}
	var names []string
	check(f.t, f.db.QueryRow(f.t.Context(), `
		SELECT array_agg(attname::text ORDER BY attnum) FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
		"fetchmill."+table).Scan(&names))
	var columns []string
	for _, name := range names {
		value, isSet := values[name]
		if !isSet {
			value = "t." + name
		}
		columns = append(columns, value)
	}
	return fmt.Sprintf(`
		WITH t AS MATERIALIZED (SELECT DISTINCT ON (m.number) t.*, m.number FROM model m JOIN fetchmill.%[1]s t ON %[2]s)
		INSERT INTO fetchmill.%[1]s OVERRIDING SYSTEM VALUE SELECT %[3]s FROM (%[4]s) c JOIN t ON t.number = c.model`,
		table, isModel, strings.Join(columns, ", "), checksSQL)
}

// fill grows the corpus to a number of pages, all in the batch "large". A fiftieth has a year of weekly refreshes behind it,
// and a hundredth a private copy. A tenth is in a job of /v2 and has vectors, for which the rest wait.
func (f *fleet) fill(pages int) {
	first := f.count(`SELECT pages + 1 FROM filled`)
	if first > pages {
		return
	}
	const ofURL = "t.url_key = m.url_key"
	var (
		body  = f.copyModels("body", "t.sha256 = m.body_sha256", `sha256 = c.hash`)
		visit = f.copyModels("visit", "t.id = m.visit_id", `id = c.id; version_id = c.version; url_key = c.key; url = c.url;
			final_url = c.url; body_sha256 = c.hash; markdown_sha256 = c.text_hash; fetched_at = c.at; batch = c.batch;
			change = c.change; private = c.private`)
		version = f.copyModels("version", "t.id = m.version_id", `id = c.id; visit_id = c.id; url_key = c.key; url = c.url;
			site = c.site; markdown_sha256 = c.text_hash; private = c.private`)
		page = f.copyModels("page", ofURL, `url_key = c.key; version_id = c.version; visit_id = c.id; fetched_at = c.at; changed_at = c.at`)
		job  = f.copyModels("job", "t.visit_id = m.visit_id", `id = c.id - (c.batch_id::bigint << 40); batch_id = c.batch_id; key = c.key;
			visit_id = c.id; good_visit_id = c.id; url = c.url; site = c.site; lane_site = c.site; created_at = c.at; finished_at = c.at`)
		// New ballast moves the long values out of the row, as the indexer's does.
		entry = f.copyModels("search_entry", "t.version_id = m.version_id", `version_id = c.version; url_key = c.key; site = c.site;
			private = c.private; ballast = decode(repeat('00', 2048), 'hex')`)
		pairs = f.copyModels("search_pairs", "t.version_id = m.version_id", `version_id = c.version`)
		chunk = f.copyModels("search_chunk", "t.version_id = m.version_id", `id = c.key; url_key = c.key; text_key = c.key;
			version_id = c.version; site = c.site`)
		vector = f.copyModels("search_vector", "t.id = m.chunk_id", `id = c.key`)
	)
	const (
		checks = ` FROM (` + checksSQL + `) c`
		logged = `INSERT INTO fetchmill.change SELECT at, key, ARRAY[0, batch_id], CASE change WHEN 'changed' THEN ARRAY[hash] END` + checks
		behind = `INSERT INTO fetchmill.page_behind SELECT key, batch, version, id, at, at, false, false` + checks
		tally  = `INSERT INTO fetchmill.tally SELECT batch_id, at, 'page', 'done', '', 'markdown', 'new', count(*)` + checks + ` GROUP BY 1, 2`
		site   = `INSERT INTO fetchmill.site (name, answered_at) SELECT site, at` + checks + ` ON CONFLICT DO NOTHING`
		waits  = `INSERT INTO fetchmill.embed_backlog (url_key, due_at) SELECT key, 'infinity'` + checks + ` WHERE n % 10 > 0`
		aside  = `
			WITH c AS (` + checksSQL + `),
			ledger AS (INSERT INTO fetchmill.crawl_ledger SELECT batch_id, n, 1, 1, 0, 1, 0, 8, 1, true FROM c)
			INSERT INTO fetchmill.crawl_link (same, batch_id, site, lead, via, depth, trusted, url, start_url, scope_root)
			SELECT key, batch_id, n, 1, 0, 1, true, url || '?sort=up', url, url FROM c`
	)
	conn, err := f.db.Acquire(f.t.Context())
	check(f.t, err)
	loader := conn.Hijack() // so that its settings reach no other query
	defer loader.Close(f.t.Context())
	add := func(l layer, statements ...string) {
		for _, statement := range statements {
			_, err := loader.Exec(f.t.Context(), statement, pgx.NamedArgs{
				"first": first, "last": pages, "models": modelPages, "batch": l.batch, "every": l.every,
				"number": l.number, "stores": l.stores, "change": l.change, "days_ago": l.daysAgo, "private": l.private,
			})
			check(f.t, err)
		}
	}
	add(layer{}, `SET session_replication_role = replica`, `SET synchronous_commit = off`, `SET jit = off`, `SET work_mem = '256MB'`)

	for week := range weeks {
		l := layer{batch: "year", every: 50, number: 10 + week, stores: 10 + week/4*4, change: "same", daysAgo: 7 * (weeks - week)}
		if l.number == l.stores {
			l.change = "changed"
			add(l, body, version, logged)
		}
		add(l, visit)
		if week == weeks-1 {
			add(l, job, tally)
		}
	}
	add(layer{batch: "members", every: 100, number: 1, stores: 1, change: "new", daysAgo: 3, private: true},
		body, visit, version, behind, job, tally, entry, pairs, logged)
	large := layer{batch: "large", every: 1, change: "new", daysAgo: 2}
	add(large, body, visit, version, page, job, tally, entry, pairs, logged, waits)
	large.every = 10
	add(large, site, chunk, vector, aside)
	large.batch = "v2-" + f.largeScrape()
	add(large, job, tally)
	f.exec(fmt.Sprint(`UPDATE filled SET pages = `, pages))
	f.exec(`VACUUM ANALYZE`)
}

// largeScrape returns the id of the large job of /v2.
func (f *fleet) largeScrape() string {
	id, err := f.query(`SELECT substr(name, 4) FROM fetchmill.batch WHERE source = 'scrape' ORDER BY id LIMIT 1`)
	check(f.t, err)
	return id
}
