package logfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTrimBoundsALogThatIsInUse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	log.WriteString("first\n")
	mark := End(path)
	log.WriteString("second\n")
	if err := Trim(path); err != nil || mark.Since() != "second" {
		t.Fatalf("a short log: %q, %v", mark.Since(), err)
	}

	log.WriteString(strings.Repeat("x", 2*Limit) + "newest")
	mark = End(path)
	if err := Trim(path); err != nil {
		t.Fatal(err)
	}
	log.WriteString("after\n")
	now, _ := os.ReadFile(path)
	old, _ := os.ReadFile(path + ".1")
	if string(now) != "after\n" || mark.Since() != "after" || len(old) != Limit || !strings.HasSuffix(string(old), "newest") {
		t.Errorf("the log has %d bytes and the old one %d", len(now), len(old))
	}
}
