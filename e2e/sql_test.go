package e2e

import "testing"

func TestSQLAsCSV(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	got := f.do("sql", "--csv", `
		SELECT text AS "=text", -1.5 AS n, true AS b, '{"a": 1}'::jsonb AS j
		FROM unnest(ARRAY[NULL, '', E'a "b",\nc;=d', '=1+1', ' @SUM(A1)', '-2', E'\t1', 'Mühle']) AS text`)
	want := `"'=text","n","b","j"` + "\n"
	for _, field := range []string{``, `""`, "\"a \"\"b\"\",\nc;=d\"", `"'=1+1"`, `"' @SUM(A1)"`, `"'-2"`, "\"'\t1\"", `"Mühle"`} {
		want += field + `,-1.5,true,"{""a"": 1}"` + "\n"
	}
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := f.do("sql", "--csv", "SELECT NULL AS only"); got != "\"only\"\n\"\"\n" {
		t.Errorf("a row of one NULL is %q", got)
	}
}
