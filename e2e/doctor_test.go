package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

func TestDoctorPassesLocalMode(t *testing.T) {
	t.Parallel()
	fetchmill, _ := localMode(t)
	wantPhrases(t, fetchmill.Output(t, "doctor"), "ok binaries Postgres", "ok nats", "ok postgres", "ok schema", "ok browser", "free")
}

func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	f := fleetOn(t, testenv.EmptyDatabase(t), testenv.NATS(t))
	fresh := f.Run(t, "doctor", "--browser-path", "/no/such/browser", "--ocr-lang", "elvish")
	wantPhrases(t, fresh.Stdout, "ok nats", "ok postgres", "warn schema", "`fetchmill worker`", "FAIL browser", "apt install", "warn ocr", "apt-get install tesseract-ocr")
	f.want("<nil>", `SELECT to_regnamespace('fetchmill')::text`)

	closed := fmt.Sprint("127.0.0.1:", testenv.Port(t))
	down := testenv.Cluster("postgres://mill:s3cret@"+closed+"/mill", "nats://s3cret@"+closed).Run(t, "doctor", "--browser-path", "/bin/false")
	wantPhrases(t, down.Stdout, "FAIL nats", "--nats-url", "FAIL postgres", "--database-url", "FAIL browser")
	if fresh.Code != 1 || down.Code != 1 || strings.Contains(down.Stdout+down.Stderr, "s3cret") {
		t.Errorf("exit codes %d and %d, after:\n%s", fresh.Code, down.Code, down.Stdout)
	}
}
