//go:build full

package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// TestFullBodiesInABucket shares one server, since that is slow to start.
func TestFullBodiesInABucket(t *testing.T) {
	t.Parallel()
	s3 := startS3(t)
	s3.awaitBucket()
	for _, c := range []struct {
		name, prefix string
		run          func(*testing.T, s3Server)
	}{
		{"an outage and a killed worker", "mill/", bucketThroughFaults},
		{"a lost object", "lossy/", bucketLosesAnObject},
		{"screenshots", "shots/", bucketKeepsScreenshots},
		{"the setting in local mode", "local/", bucketSettingInLocalMode},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.run(t, s3.under(t, c.prefix))
		})
	}
}

func wantFailure(t *testing.T, result testenv.Result, phrases ...string) {
	t.Helper()
	if result.Code == 0 {
		t.Errorf("the command succeeded, where it should say %q", phrases)
	}
	wantPhrases(t, result.Stdout+result.Stderr, phrases...)
}

func bucketLosesAnObject(t *testing.T, s3 s3Server) {
	f, site := newFleet(t), pageSite(t, markdownPage)
	f.Env = append(f.Env, s3Environment...)
	f.worker()
	lost, others := pageURLs(site, "lost", 4), pageURLs(site, "other", 2)
	f.enqueue("lost", lost)
	f.do("move-bodies", "--bodies", "s3://corpus/lossy", "--bodies-endpoint", s3.url)
	packs, marker := s3.keys()
	f.enqueue("others", others)
	restorePack := s3.take(packs[0])

	// Without the marker, this may be the wrong server.
	restoreMarker := s3.take(marker)
	wantFailure(t, f.Run(t, "reextract"), "lacks this corpus's marker", marker)
	wantFailure(t, f.Run(t, "delete", lost[0]), "lacks this corpus's marker")
	restoreMarker()

	f.do("delete", lost[1])
	f.do("delete", others[0])
	f.do("prune")
	f.want("3", `SELECT count(*) FROM fetchmill.body`)
	wantFailure(t, f.Run(t, "get", "--raw", lost[2]), packs[0], "enqueue the page again")
	reextract := f.Run(t, "reextract", "--json")
	wantPhrases(t, reextract.Stdout+reextract.Stderr, `"same":1`, `"lost":2`, lost[2], lost[3], packs[0])
	warc := f.Run(t, "export", "--format", "warc")
	wantPhrases(t, warc.Stderr, "Exported 3 pages", "lost the origin's bytes for 2 pages", lost[2], packs[0])

	f.enqueue("again", lost[2:3])
	wantParts(t, f.do("get", "--raw", lost[2]), "Page /p/lost/2\n")

	// A restored object gives back its bodies, and loses those that were deleted meanwhile.
	restorePack()
	wantPhrases(t, f.do("reextract", "--json"), `"same":3`)
	f.exec(`UPDATE fetchmill.loose_pack SET due_at = now()`)
	f.await("0", `SELECT count(*) FROM fetchmill.loose_pack`)
	if all, _ := s3.contents(); bytes.Contains(all, []byte("/p/lost/1")) || !bytes.Contains(all, []byte("/p/lost/3")) {
		t.Errorf("the bucket holds %q", all)
	}
}

func bucketKeepsScreenshots(t *testing.T, s3 s3Server) {
	f, site := newFleet(t), testweb.NewSite(t)
	f.Env = append(f.Env, s3Environment...)
	f.worker()
	picture := func(name string, flags ...string) (address string, shot []byte) {
		page := "<title>" + name + "</title><h1>" + name + "</h1><p>" + strings.Repeat("The wheel turns by day and by night. ", 10)
		address = string(site.Handle("/"+name, testweb.HTML(page)))
		f.enqueue(name, []string{address}, append(flags, "--screenshot", "viewport")...)
		return address, []byte(f.do("get", "--screenshot", address))
	}
	const inPostgres = `SELECT count(*) FROM fetchmill.body WHERE data <> ''`
	const stored = `SELECT count(*) FROM fetchmill.body WHERE sha256 = sha256($1)`

	moved, movedPNG := picture("moved")
	fresh, freshPNG := picture("fresh", "--bodies", "s3://corpus/shots", "--bodies-endpoint", s3.url)
	f.do("move-bodies")
	f.want("0", inPostgres)
	f.want("1", stored, freshPNG)
	if _, err := png.Decode(bytes.NewReader(freshPNG)); err != nil || bytes.Equal(freshPNG, movedPNG) {
		t.Errorf("the picture from the bucket is no PNG, or another page's: %v", err)
	}

	f.do("delete", fresh)
	f.want("0", stored, freshPNG)
	if got := f.do("get", "--screenshot", moved); got != string(movedPNG) {
		t.Errorf("the moved picture has %d bytes, and had %d", len(got), len(movedPNG))
	}

	f.do("prune", "--all-bytes", "--older-than", "0s")
	f.await("0", `SELECT count(*) FROM fetchmill.loose_pack`)
	if packs, _ := s3.keys(); len(packs) > 0 {
		t.Errorf("the bucket still has %q", packs)
	}
}

func bucketSettingInLocalMode(t *testing.T, s3 s3Server) {
	site := pageSite(t, markdownPage)
	fetchmill, _ := localMode(t)
	fetchmill.Env = append(fetchmill.Env, s3Environment...)
	link, dead := testenv.LinkTo(t, s3.url), fmt.Sprint("http://127.0.0.1:", testenv.Port(t))
	urls := pageURLs(site, "page", 2)

	fetchmill.Output(t, "prune", "--dry-run", "--bodies", "s3://corpus/local/typo", "--bodies-endpoint", s3.url)
	wantFailure(t, fetchmill.Run(t, "doctor", "--bodies", "garbage", "--bodies-endpoint", s3.url), "takes s3://BUCKET/PREFIX")
	wantFailure(t, fetchmill.Run(t, "doctor", "--bodies", "s3://corpus/local/typo", "--bodies-endpoint", dead), "cannot be reached")
	wantPhrases(t, fetchmill.Run(t, "doctor", "--bodies", "s3://corpus/local/typo", "--bodies-endpoint", s3.url).Stdout, "s3://corpus/local/typo works")
	if _, objects := s3.contents(); objects != 0 {
		t.Errorf("commands that store nothing have left %d objects", objects)
	}

	fetchmill.Output(t, enqueueArgs(urls[0], "--bodies", "s3://corpus/local/right", "--bodies-endpoint", link.URL)...)
	wantFailure(t, fetchmill.Run(t, enqueueArgs(urls[1], "--bodies-endpoint", dead)...), "cannot be reached")
	link.Redirect(dead)
	fetchmill.Output(t, enqueueArgs(urls[1], "--bodies-endpoint", s3.url)...)
	wantParts(t, fetchmill.Output(t, "get", "--raw", urls[1]), "Page /p/page/1\n")
}

func TestFullDoctorTriesABucketBeforeTheFirstWorker(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	f.Env = append(f.Env, s3Environment...)
	dead := fmt.Sprint("http://127.0.0.1:", testenv.Port(t))
	wantFailure(t, f.Run(t, "doctor", "--bodies", "s3://corpus/mill", "--bodies-endpoint", dead), "object store cannot be reached")
}

func bucketThroughFaults(t *testing.T, s3 s3Server) {
	f, site := newFleet(t), pageSite(t, markdownPage)
	link := testenv.LinkTo(t, s3.url)
	f.Env = append(f.Env, s3Environment...)
	worker := f.worker()
	holds := func(address string) bool {
		u, _ := url.Parse(address)
		all, _ := s3.contents()
		return bytes.Contains(all, []byte("Page "+u.Path+"\n"))
	}
	const inPostgres = `SELECT count(*) FROM fetchmill.body WHERE data <> ''`

	old, fresh := pageURLs(site, "old", 30), pageURLs(site, "new", 300)
	f.enqueue("old", old)
	f.enqueue("new", fresh, "--bodies", "s3://corpus/mill/", "--bodies-endpoint", link.URL, "--site-concurrency", "64")
	f.want("30", inPostgres)
	if _, objects := s3.contents(); objects > 150 || !holds(fresh[0]) {
		t.Errorf("300 bodies are in %d objects", objects)
	}
	wantPhrases(t, f.Run(t, "doctor").Stdout, "in s3://corpus/mill")
	wantPhrases(t, f.Run(t, "worker", "--bodies", "s3://corpus/other").Stderr, "must be s3://corpus/mill")

	wantPhrases(t, f.do("move-bodies", "--bodies-endpoint", s3.url), "30 responses")
	f.want("0", inPostgres)
	wantParts(t, f.do("get", "--raw", old[1]), "Page /p/old/1\n")
	wantParts(t, f.do("export", "--format", "warc"), "Page /p/old/29\n", "Page /p/new/299\n")
	f.enqueue("reused", fresh[:10])
	wantRequests(t, site, 330)

	f.do("delete", old[0], fresh[0])
	if holds(old[0]) || holds(fresh[0]) {
		t.Error("deleted bytes are still in the bucket")
	}
	wantPhrases(t, f.do("reextract", "--json"), `"same":328`)

	heal := link.Partition()
	f.submit("outage", pageURLs(site, "outage", 20))
	testenv.Eventually(t, "the cause in status", func() bool { return strings.Contains(f.do("status"), "object store cannot be reached") })
	heal()
	f.awaitDone("outage", 20)

	// A worker that dies between its write and its commit leaves an orphan.
	release := make(chan struct{})
	orphan := string(site.Handle("/p/orphan", testweb.Sequence(testweb.Hold(release, markdownPage), testweb.Status(http.StatusGone))))
	f.submit("orphan", []string{orphan})
	awaitRequests(t, site, 351)
	lock, err := f.db.Begin(t.Context())
	check(t, err)
	_, err = lock.Exec(t.Context(), `LOCK fetchmill.body IN SHARE MODE`)
	check(t, err)
	close(release)
	testenv.Eventually(t, "the orphan's object", func() bool { return holds(orphan) })
	worker.Kill()
	check(t, lock.Rollback(t.Context()))
	f.exec(`UPDATE fetchmill.loose_pack SET due_at = now()`)
	f.worker()
	f.await("0", `SELECT count(*) FROM fetchmill.loose_pack`)
	if holds(orphan) {
		t.Error("the orphan was not swept")
	}

	wantPhrases(t, f.do("reextract", "--json"), `"same":348`)
	f.do("prune", "--all-bytes", "--older-than", "0s")
	f.await("0", `SELECT count(*) FROM fetchmill.loose_pack`)
	if _, objects := s3.contents(); objects != 1 {
		t.Errorf("%d objects are left beside the marker", objects-1)
	}
}
