package pgserver

import (
	"slices"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	several := []Binaries{{"old", 12}, {"path", 17}, {"debian", 15}, {"package", 17}}
	for _, c := range []struct {
		found     []Binaries
		dataMajor int
		dir, err  string
	}{
		{several, 0, "path", ""},
		{several, 15, "debian", ""},
		{several, 16, "", "written by Postgres 16"},
		{several[:1], 0, "", "version 14 or later"},
		{nil, 0, "", "install postgresql"},
	} {
		got, err := choose(slices.Clone(c.found), c.dataMajor)
		if got.Dir != c.dir || (err == nil) != (c.err == "") || err != nil && !strings.Contains(err.Error(), c.err) {
			t.Errorf("choose(%v, %d) = %v, %v; want %q, %q", c.found, c.dataMajor, got, err, c.dir, c.err)
		}
	}
}
