package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

func TestWrongUsageNamesItsCause(t *testing.T) {
	t.Parallel()
	fetchmill, dir := localMode(t)
	const url = "http://127.0.0.1/"
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"fetch"}, 2, "fetch"},
		{[]string{"enqueue"}, 2, "give URLs"},
		{[]string{"enqueue", "--site-rmp", "5", url}, 2, "--site-rpm"},
		{[]string{"enqueue", "--site-rpm=-1", url}, 2, "--site-rpm"},
		{[]string{"enqueue", "--timeout", "25", url}, 2, "--timeout"},
		{[]string{"enqueue", "--render", "maybe", url}, 2, "never"},
		{[]string{"enqueue", "--selector", "div[", url}, 2, "--selector"},
		{[]string{"enqueue", "--header", "no colon", url}, 2, "--header"},
		{[]string{"enqueue", "--allow-private", "everything", url}, 2, "--allow-private"},
		{[]string{"enqueue", "--max-failures", "200", url}, 2, "percentage"},
		{[]string{"enqueue", "--refresh"}, 2, "--batch"},
		{[]string{"enqueue", "missing.txt"}, 1, "neither a file nor a URL"},
		{[]string{"status", "--database-url", "postgres://127.0.0.1/db"}, 2, "--nats-url"},
		{[]string{"worker", "--concurrency", "0"}, 2, "--concurrency"},
		{[]string{"sql", " "}, 2, "empty"},
		{[]string{"help", "fetch"}, 2, "fetch"},
		{[]string{"pause"}, 2, "name the batch"},
	} {
		if result := fetchmill.Run(t, c.args...); result.Code != c.code || !strings.Contains(result.Stderr, c.want) || result.Stdout != "" {
			t.Errorf("%q gave %+v, want exit code %d and %q", c.args, result, c.code, c.want)
		}
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("wrong usage has started the local service")
	}
}

func TestAnUnreachableServerIsNamedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	closed := fmt.Sprint("127.0.0.1:", testenv.Port(t))
	for flag, fetchmill := range map[string]testenv.Command{
		"--database-url": testenv.Cluster("postgres://me:hunter2@"+closed+"/db", testenv.NATS(t)),
		"--nats-url":     testenv.Cluster(testenv.Database(t), "nats://me:hunter2@"+closed),
	} {
		result := fetchmill.Run(t, "enqueue", "http://127.0.0.1/")
		if said := result.Stderr; result.Code != 1 || !strings.Contains(said, closed) || !strings.Contains(said, flag) || strings.Contains(said, "hunter2") {
			t.Errorf("with a wrong %s: %+v", flag, result)
		}
	}
}

func TestEnqueueCountsAddUpToItsInput(t *testing.T) {
	t.Parallel()
	fetchmill := runningFleet(t, 1).Command
	site := testweb.NewSite(t)
	urls := articles(site, 3)
	forbidden := site.Handle("/forbidden", testweb.Status(http.StatusForbidden))
	list := filepath.Join(testenv.Dir(t), "urls.txt")
	check(t, os.WriteFile(list, fmt.Appendf(nil, "%s\n\nhttp://[broken\n%[1]s\n%s\nftp://127.0.0.1/\n", urls[0], forbidden), 0o600))
	fetchmill.Stdin = strings.NewReader(urls[1] + "\n")
	result := fetchmill.Run(t, "enqueue", "--json", "--site-rpm", "0", "--batch", "it's mixed", list, "-", urls[2])

	type counts struct {
		Input, Done, Failed, Duplicates int
		Errors, Tiers                   map[string]int
	}
	var got counts
	check(t, json.Unmarshal([]byte(result.Stdout), &got))
	want := counts{7, 3, 3, 1, map[string]int{"blocked_url": 2, "upstream_refused": 1}, map[string]int{"http": 3}}
	if result.Code != 0 || !reflect.DeepEqual(got, want) || !strings.Contains(result.Stderr, "urls.txt, line 3") {
		t.Errorf("got %+v, want %+v and a word on line 3", result, want)
	}

	fetchmill.Stdin = nil
	_, advice, _ := strings.Cut(fetchmill.Output(t, "enqueue", "--batch", "it's mixed"), "See the results: fetchmill ")
	pasted := testenv.Command{Program: "sh", Env: fetchmill.Env}.Output(t, "-c", testenv.Binary(t)+" "+advice)
	if strings.Count(pasted, "\n") != 1+6 {
		t.Errorf("the command that enqueue ends with gives %s", pasted)
	}
}

func TestEnqueueExplainsItsCountsAndShowsNoPassword(t *testing.T) {
	t.Parallel()
	fetchmill := runningFleet(t, 1).Command
	site := testweb.NewSite(t)
	sitemap := site.Handle("/sitemap.xml", testweb.Serve("application/xml", urlSet(articles(site, 2)...)))
	args := []string{"enqueue", "--batch", "a", "--site-rpm", "0", "--sitemap", string(sitemap), "http://me:hunter2@" + site.Addr().String()}
	first := fetchmill.Run(t, args...)
	if said := first.Stdout + first.Stderr; !strings.Contains(said, "http 2, listings 1") || strings.Contains(said, "Changes") || strings.Contains(said, "hunter2") {
		t.Errorf("got %+v", first)
	}
	if again := fetchmill.Output(t, args...); !strings.Contains(again, "fetchmill retry a") {
		t.Errorf("the same input again gives %s", again)
	}
	fetchmill.Stdin = strings.NewReader("\uFEFF-- as an editor saves it\r\nSELECT count(*) FROM jobs WHERE url LIKE 'http://***@%' AND jobs::text || (SELECT batches::text FROM batches) NOT LIKE '%hunter2%';\r\n")
	wantRows(t, fetchmill, "-", `{"count":1}`)
}

func TestEnqueueSaysThatNoWorkerRuns(t *testing.T) {
	t.Parallel()
	p := runningFleet(t, 0)
	result := p.Run(t, "enqueue", "--no-wait", articles(testweb.NewSite(t), 1)[0])
	if result.Code != 0 || !strings.Contains(result.Stderr, "No worker is running. The URLs wait in JetStream") {
		t.Errorf("got %+v", result)
	}
	p.Start(t, append([]string{"worker"}, anyLoopback...)...)
	testenv.Eventually(t, "the page", func() bool { return len(sqlRows(t, p.Command, "SELECT url FROM pages")) == 1 })
}

func TestSQLOnlyReads(t *testing.T) {
	t.Parallel()
	fetchmill := runningFleet(t, 1).Command
	fetchmill.Output(t, "enqueue", articles(testweb.NewSite(t), 1)[0])
	for _, query := range []string{
		"DELETE FROM fetchmill.page", "COMMIT; DELETE FROM fetchmill.page", "SET transaction_read_only = off; DELETE FROM fetchmill.page",
		"WITH gone AS (DELETE FROM fetchmill.page RETURNING 1) SELECT * FROM gone", "DO $$ BEGIN COMMIT; DELETE FROM fetchmill.page; END $$",
	} {
		if result := fetchmill.Run(t, "sql", query); result.Code != 1 {
			t.Errorf("%s gave %+v", query, result)
		}
	}
	wantRows(t, fetchmill, `SELECT count(*), 1.50 AS exact, NULL AS nothing, ARRAY['a'] AS list, '{"a": 1}'::jsonb AS object FROM pages;`,
		`{"count":1,"exact":1.50,"nothing":null,"list":["a"],"object":{"a":1}}`)
	if got := fetchmill.Output(t, "sql", `SELECT E'\x1b[2J' AS text`); strings.Contains(got, "\x1b") {
		t.Errorf("an escape sequence reaches the terminal: %q", got)
	}
}
