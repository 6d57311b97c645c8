package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestTwoDatabasesOnOneNATS(t *testing.T) {
	t.Parallel()
	nats := testenv.NATS(t)
	first, second := fleetOn(t, testenv.Database(t), nats), fleetOn(t, testenv.Database(t), nats)
	first.worker()
	second.wantRefusal("--nats-prefix")
	for _, args := range [][]string{{"enqueue", "http://127.0.0.1:1/"}, {"doctor", "--browser-path", "/bin/false"}} {
		result := second.Run(t, args...)
		wantPhrases(t, result.Stdout+result.Stderr, "another fetchmill database", "--nats-prefix")
	}
	second.wantAccess("--nats-prefix", "second")
	first.want("0", `SELECT count(*) FROM jobs`)
}

func TestSmallNATSAccount(t *testing.T) {
	t.Parallel()
	address := natsWith(t, `accounts { mill { users: [{user: mill, password: rye}], jetstream { max_file: 64MB, max_bytes_required: true } } }`)
	fleetOn(t, testenv.Database(t), "nats://mill:rye@"+address).wantAccess()
}

func TestNATSPermissions(t *testing.T) {
	t.Parallel()
	// The first user has the permissions that docs/operations.md lists.
	address := natsWith(t, `authorization { users: [
		{user: mill, password: rye, permissions: {
			publish: ["fetchmill.>", "$JS.API.INFO", "$JS.API.STREAM.*.*", "$JS.API.CONSUMER.>", "$JS.ACK.>", "_INBOX.>"],
			subscribe: ["fetchmill.hints.>", "_INBOX.>"]}},
		{user: guest, password: rye, permissions: {publish: ["$JS.API.>"], subscribe: ["_INBOX.>"]}}]}`)
	f := fleetOn(t, testenv.Database(t), "nats://mill:rye@"+address)
	f.wantAccess()
	guest := "nats://guest:rye@" + address
	wantPhrases(t, f.Run(t, "doctor", "--nats-url", guest, "--browser-path", "/bin/false").Stdout,
		"FAIL nats", "publish to fetchmill.urls", "subscribe to fetchmill.hints.work")
	wantPhrases(t, f.Run(t, "enqueue", "--nats-url", guest, "http://127.0.0.1:1/").Stderr, "lacks a permission", "fetchmill.urls")
}

func TestReaderRoles(t *testing.T) {
	t.Parallel()
	f, site := runningFleet(t, 1), pageSite(t, markdownPage)
	urls := pageURLs(site, "a", 2)
	f.enqueue("a", urls, "--header", "X-Key: s3cret")
	address, err := url.Parse(f.servers.DatabaseURL)
	check(t, err)
	role := "reader_of_" + address.Path[1:]
	address.User = url.UserPassword(role, "rye")
	reader := testenv.Cluster(address.String(), f.servers.NATS.URL)

	f.exec(fmt.Sprintf(`CREATE ROLE %[1]s LOGIN PASSWORD 'rye'; GRANT SELECT ON ALL TABLES IN SCHEMA public TO %[1]s`, role))
	wantPhrases(t, reader.Output(t, "sql", "SELECT count(*) FROM pages"), "count 2")
	wantPhrases(t, reader.Run(t, "export").Stderr, "grant_reading")

	f.exec(fmt.Sprintf(`CALL fetchmill.grant_reading('%s')`, role))
	wantPhrases(t, reader.Output(t, "export", "--batch", "a"), urls...)
	wantPhrases(t, reader.Output(t, "get", urls[0]), "The wheel turns")
	testenv.Eventually(t, "the reader finds a page", func() bool { return strings.Contains(reader.Output(t, "search", "wheel", "--batch", "a"), urls[0]) })
	for _, secrets := range []string{"SELECT * FROM fetchmill.origin_header", "SELECT options FROM fetchmill.batch"} {
		wantPhrases(t, reader.Run(t, "sql", secrets).Stderr, "permission denied")
	}
}
