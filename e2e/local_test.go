package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fetchmill/fetchmill/internal/local"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

// anyLoopback lets a command fetch test sites at full speed.
var anyLoopback = []string{"--allow-private", "127.0.0.0/8", "--allow-ports", "any", "--site-rpm", "0"}

// localMode returns the command for a new data folder, whose service ends with the test.
func localMode(t *testing.T) (fetchmill testenv.Command, dir string) {
	dir = filepath.Join(testenv.Dir(t), "my data")
	stopAtEnd(t, dir)
	return testenv.Command{Env: []string{"FETCHMILL_DATA_DIR=" + dir}}, dir
}

func stopAtEnd(t *testing.T, dir string) {
	t.Cleanup(func() {
		_, err := local.Stop(context.Background(), dir)
		check(t, err)
		if log, _ := os.ReadFile(local.LogPath(dir)); t.Failed() {
			t.Logf("the service's log:\n%s", log)
		}
	})
}

func enqueueArgs(args ...string) []string {
	return slices.Concat([]string{"enqueue"}, anyLoopback, args)
}

func articles(site *testweb.Site, count int) (urls []string) {
	for i := range count {
		urls = append(urls, string(site.Handle(fmt.Sprintf("/%d", i), testweb.HTML(testweb.Article(fmt.Sprint("Article ", i))))))
	}
	return urls
}

func TestLocalStatusFromColdShowsItsWorker(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	if got := fetchmill.Output(t, "status"); !strings.Contains(got, "WORKER") {
		t.Errorf("status says %s", got)
	}
}

// wantDemoRows crawls the demo site as `make run` does.
func wantDemoRows(t *testing.T, fetchmill testenv.Command) {
	t.Helper()
	bin := testenv.Dir(t)
	check(t, os.Chmod(bin, 0o755))
	demo := fetchmill
	demo.Program = filepath.Join(bin, "demo")
	testenv.Command{Program: "go", Dir: testenv.Root(t)}.Output(t, "build", "-o", demo.Program, "./demo")
	demo.Output(t, fetchmill.Program, "enqueue")
	wantRows(t, fetchmill, `SELECT tier, title, markdown ~ 'sluice|Gritstone|Spelt' AND markdown !~ 'This footer' AS right FROM pages ORDER BY tier::text`,
		`{"tier":"browser","title":"Flour prices","right":true}`,
		`{"tier":"http","title":"How a millstone cuts","right":true}`,
		`{"tier":"markdown","title":"Starting the mill","right":true}`)
}

func TestLocalStoresARowFromEachTier(t *testing.T) {
	t.Parallel()
	users := map[string]*syscall.Credential{"this user": nil}
	if os.Geteuid() == 0 {
		users["an ordinary user"] = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for name, user := range users {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := testenv.Dir(t)
			if user != nil {
				check(t, os.Chown(home, int(user.Uid), int(user.Gid)))
			}
			fetchmill := testenv.Command{Program: testenv.Binary(t), Dir: home, User: user, Env: []string{"HOME=" + home, "XDG_CACHE_HOME=", "XDG_DATA_HOME=" + home}}
			stopAtEnd(t, filepath.Join(home, "fetchmill"))
			wantDemoRows(t, fetchmill)
			if info, err := os.Stat(home); err != nil || info.Mode().Perm() != 0o700 {
				t.Errorf("the home folder has been opened: %v, %v", info, err)
			}
		})
	}
}

func TestLocalCommandsAtOnce(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	site := testweb.NewSite(t)
	var commands []*testenv.Process
	for _, url := range articles(site, 6) {
		commands = append(commands, fetchmill.Start(t, enqueueArgs(url)...))
	}
	for _, command := range commands {
		if result := command.Wait(); result.Code != 0 {
			t.Errorf("exit code %d", result.Code)
		}
	}
	wantRows(t, fetchmill, "SELECT count(*) AS pages, (SELECT count(*) FROM batches) AS batches FROM pages", `{"pages":6,"batches":6}`)
	if got := len(site.PageRequests()); got != 6 {
		t.Errorf("%d requests, want 6", got)
	}
}

func TestLocalFinishesABatchAfterKill(t *testing.T) {
	t.Parallel()
	fetchmill, dir := localMode(t)
	site := testweb.NewSite(t)
	held := site.Handle("/held", testweb.Sequence(testweb.Hold(nil, nil), testweb.HTML(testweb.Article("Held"))))
	args := enqueueArgs(append(articles(site, 5), string(held), "--batch", "killed", "--lease", "3s")...)
	waiting := fetchmill.Start(t, args...)
	testenv.Eventually(t, "a fetch in flight", func() bool { return site.Hits("/held") == 1 })

	session, err := local.Attach(t.Context(), dir, nil)
	check(t, err)
	defer session.Close()
	check(t, syscall.Kill(session.PID, syscall.SIGKILL))
	// The command may give up or start another service, but it must not hang.
	waiting.Wait()

	fetchmill.Output(t, args...)
	wantRows(t, fetchmill, "SELECT state, total, done FROM batches", `{"state":"finished","total":6,"done":6}`)
}

func TestFullLocalWorkerFlagsAreTheFirstCommands(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	url := articles(testweb.NewSite(t), 1)[0]
	fetchmill.Output(t, enqueueArgs(url, "--concurrency", "7")...)
	fetchmill.Output(t, enqueueArgs(url, "--concurrency", "7")...)
	fetchmill.Output(t, "status")
	for _, args := range [][]string{enqueueArgs(url, "--concurrency", "8"), {"worker"}} {
		if result := fetchmill.Run(t, args...); result.Code == 0 || !strings.Contains(result.Stderr, "fetchmill stop") {
			t.Errorf("%q: exit code %d, and no advice to stop the service", args, result.Code)
		}
	}
	fetchmill.Output(t, "stop")
	fetchmill.Output(t, enqueueArgs(url, "--concurrency", "8")...)
}

func TestLocalGuardFlagsAreEachCommandsOwn(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	site := testweb.NewSite(t)
	urls := articles(site, 2)
	// The command that starts the service opens the guard, by flag and by variable.
	first := fetchmill
	first.Env = append(first.Env, "FETCHMILL_ALLOW_PRIVATE=127.0.0.0/8")
	first.Output(t, "enqueue", "--allow-ports", "any", "--batch", "open", urls[0])
	fetchmill.Output(t, "enqueue", "--allow-ports", "any", "--batch", "closed", urls[0], urls[1])

	wantRows(t, fetchmill, "SELECT batch, state, detail->>'rule' AS rule FROM jobs ORDER BY id",
		`{"batch":"open","state":"done","rule":null}`,
		`{"batch":"closed","state":"failed","rule":"private_address"}`,
		`{"batch":"closed","state":"failed","rule":"private_address"}`)
	if got := len(site.PageRequests()); got != 1 {
		t.Errorf("%d requests, want 1", got)
	}
}

func TestLocalWorkerServesInTheForeground(t *testing.T) {
	t.Parallel()
	fetchmill, dir := localMode(t)
	worker := fetchmill.Start(t, "worker")
	worker.Await("the local service is up")
	fetchmill.Output(t, enqueueArgs(articles(testweb.NewSite(t), 1)...)...)
	wantRows(t, fetchmill, "SELECT title FROM pages", `{"title":"Article 0"}`)

	worker.Signal(os.Interrupt)
	if result := worker.Wait(); result.Code != 0 {
		t.Errorf("exit code %d", result.Code)
	}
	if left, err := local.Stop(t.Context(), dir); left || err != nil {
		t.Errorf("something was left running: %v, %v", left, err)
	}
}
