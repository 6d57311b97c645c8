package search_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/store/search"
	"github.com/fetchmill/fetchmill/internal/testenv"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

// embedded is a corpus with an embeddings server.
type embedded struct {
	corpus
	server *testweb.Embedder
}

func newEmbedded(t *testing.T) embedded {
	t.Parallel()
	c := embedded{newCorpus(t, testenv.Database(t)), testweb.NewEmbedder(t)}
	c.record(search.EmbedFlags{URL: c.server.URL + "/embeddings/", Model: "m"})
	return c
}

func (c corpus) record(flags search.EmbedFlags) {
	c.t.Helper()
	check(c.t, c.Index.RecordEmbedder(c.t.Context(), flags))
}

// tryEmbedding does what a worker does, with no pause after a fault.
func (c corpus) tryEmbedding() (err error) {
	c.index()
	c.exec(`UPDATE fetchmill.embedder SET retry_at = DEFAULT`)
	sender := c.Index.Sender(uuid.New())
	for more := true; more; {
		more, err = sender.EmbedPages(c.t.Context())
	}
	return err
}

// wantSent embeds all that waits, and compares what the server has got.
func (c embedded) wantSent(want ...string) {
	c.t.Helper()
	c.server.Take()
	check(c.t, c.tryEmbedding())
	if got := c.server.Take(); !slices.Equal(got, want) {
		c.t.Errorf("the server got %q, want %q", got, want)
	}
}

func (c embedded) wantVectors(want int) {
	c.t.Helper()
	if got := c.count(`SELECT count(*) FROM fetchmill.search_vector`); got != want {
		c.t.Errorf("%d vectors are stored, want %d", got, want)
	}
}

func (c embedded) wantFault(cause string) {
	c.t.Helper()
	state, err := c.Index.Embedding(c.t.Context())
	check(c.t, err)
	if !strings.Contains(state.Fault, cause) || (cause == "") != (state.Waiting == 0) || cause == "" && state.Fault != "" {
		c.t.Errorf("the state is %+v, want the fault %q", state, cause)
	}
}

func section(title, sentence string) string {
	return "## " + title + "\n\n" + strings.Repeat(sentence+" ", 40) + "End."
}

func TestOnlyNewTextIsSent(t *testing.T) {
	c := newEmbedded(t)
	cars, doctors, edited := section("Cars", "A red car."), section("Care", "See a doctor."), section("Cars", "One more blue car.")
	c.put("a", "Town", cars+"\n\n"+doctors)
	c.put("twin", "Town", doctors)
	c.wantSent("Town\n\n"+doctors, "Town\n\n"+cars)
	c.put("a", "Town", edited+"\n\n"+doctors)
	c.wantSent("Town\n\n" + edited)
	c.wantVectors(3)

	c.exec(`INSERT INTO fetchmill.search_rebuild DEFAULT VALUES`)
	c.wantSent()
	if matches := c.want(question("automobile"), "a"); len(matches) == 1 && matches[0].Section != "Cars" {
		t.Errorf("the match is %+v", matches[0])
	}
	if matches := c.want(question("physician"), "twin a"); len(matches) == 2 && matches[1].Section != "Care" {
		t.Errorf("the match is %+v", matches[1])
	}
	c.want(text("automobile"), "")
}

func TestVectorsKeepTheRulesOfWords(t *testing.T) {
	c := newEmbedded(t)
	for _, name := range []string{"public", "private", "opted", "unlisted", "https://other.example/far"} {
		c.put(name, "", "car "+name[len(name)-3:])
	}
	c.exec(`UPDATE fetchmill.version SET private = true WHERE url LIKE '%/private'`)
	c.exec(`UPDATE fetchmill.page SET no_index = true WHERE url_key = fetchmill.url_key('https://example.org/unlisted')`)
	c.signal("opted", `{"ai_opt_out": true}`)
	c.wantSent("car ate", "car far", "car lic")

	c.want(question("automobile"), "public private far")
	c.want(search.Query{Text: "automobile", Any: true, PublicOnly: true, Site: "example.org"}, "public")
	c.want(question("automobile -lic"), "private far")
	c.want(question(`automobile "far"`), "far")
	c.want(question(`automobile -"car far"`), "public private")
	c.want(search.Query{Text: "ted", Any: true, Limit: 1}, "opted")

	c.server.Answer(testweb.Status(http.StatusServiceUnavailable))
	c.exec(`DELETE FROM fetchmill.page WHERE url_key = fetchmill.url_key('https://other.example/far')`)
	c.wantVectors(2)
	c.signal("public", `{"ai_opt_out": true}`)
	c.exec(`UPDATE fetchmill.page SET gone = true WHERE url_key = fetchmill.url_key('https://example.org/private')`)
	c.index()
	c.wantVectors(0)

	c.server.Script(nil)
	c.signal("opted", `{}`)
	c.wantSent("car ted")
}

func TestFailingServerLosesNothing(t *testing.T) {
	c := newEmbedded(t)
	c.put("first", "", "A car.")
	c.wantSent("A car.")
	c.put("second", "", "A doctor.")
	for cause, answer := range map[string]http.HandlerFunc{
		"over its rate":       testweb.Status(http.StatusTooManyRequests),
		"FETCHMILL_EMBED_KEY": testweb.Status(http.StatusUnauthorized),
		`"no such model"`:     testweb.Answer(http.StatusBadRequest, "application/json", `{"error": {"message": "no such model"}}`),
		"answers 500":         testweb.Status(http.StatusInternalServerError),
		"answers 307":         testweb.Redirect(http.StatusTemporaryRedirect, "/elsewhere"),
		"OpenAI's protocol":   testweb.HTML("<h1>Sign in</h1>"),
		"0 vectors":           testweb.Text(`{"data": []}`),
		"of 2 numbers":        testweb.Text(`{"data": [{"embedding": [1, 0]}]}`),
		"cannot be reached":   testweb.Raw(""),
	} {
		c.server.Answer(answer)
		if err := c.tryEmbedding(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
		c.wantFault(cause)
		matches, meaning, err := c.Index.Search(t.Context(), search.Query{Text: "doctor", Any: true, Limit: 5})
		if err != nil || len(matches) != 1 || meaning.Used || !strings.Contains(meaning.Fault, cause) {
			t.Errorf("with %q, a search gives %v, %+v, %v", cause, matches, meaning, err)
		}
	}
	c.server.Answer(testweb.WithHeader("Retry-After", "600", testweb.Status(http.StatusTooManyRequests)))
	_ = c.tryEmbedding()
	c.server.Script(nil)
	if more, err := c.Index.Sender(uuid.New()).EmbedPages(t.Context()); more || err != nil ||
		c.count(`SELECT count(*) FROM fetchmill.embedder WHERE retry_at > now() + '9 min'`) != 1 {
		t.Errorf("another worker does not wait: %v, %v", more, err)
	}
	c.wantSent("A doctor.")
	c.wantFault("")
}

func TestRefusedTextHoldsUpNoOther(t *testing.T) {
	c := newEmbedded(t)
	c.server.Script(func(w http.ResponseWriter, _ *http.Request, texts []string) bool {
		refused := len(texts) > 4 || slices.ContainsFunc(texts, func(text string) bool { return len(text) > 200 || text == "Poison." })
		if refused {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return refused
	})
	c.put("long", "", strings.Repeat("水車は回る。", 100)+" doctor")
	c.put("poison", "", "Poison.")
	c.putMany(1, 20, "filler")
	check(t, c.tryEmbedding())
	c.wantVectors(21)
	c.wantFault("refuses some of the text of 1 of them")
	c.want(search.Query{Text: "physician", Any: true, Limit: 1}, "long")

	c.server.Script(nil)
	c.exec(`UPDATE fetchmill.embed_backlog SET due_at = now()`)
	c.wantSent("Poison.")
	c.wantFault("")
}

func TestProgressWithinAPageIsKept(t *testing.T) {
	c := newEmbedded(t)
	var page string
	for i := range 40 {
		page += section(fmt.Sprint("Part ", i), "The mill turns.") + "\n\n"
	}
	c.put("book", "", page)
	requests := 0
	c.server.Script(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
		requests++
		if requests%2 == 0 {
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return requests%2 == 0
	})
	for tries := 0; c.tryEmbedding() != nil && tries < 10; {
		tries++
	}
	c.wantVectors(40)
	if sent := c.server.Take(); len(sent) != 40 {
		t.Errorf("%d texts were sent", len(sent))
	}
}

func TestModelsNeverMix(t *testing.T) {
	c := newEmbedded(t)
	c.put("a", "", "A car.")
	c.put("b", "", "One doctor.")
	c.wantSent("A car.", "One doctor.")

	c.server.Answer(testweb.Status(http.StatusNotFound))
	c.record(search.EmbedFlags{Model: "mistyped"})
	_ = c.tryEmbedding()
	c.server.Script(nil)
	c.want(question("automobile"), "")
	c.record(search.EmbedFlags{Model: "m"})
	c.wantSent()
	c.want(question("automobile"), "a")

	c.record(search.EmbedFlags{Model: "small", Prefixes: "q: |t: "})
	c.wantSent("t: A car.", "t: One doctor.")
	c.wantVectors(2)
	c.want(search.Query{Text: "physician -mill", Any: true, Limit: 1}, "b")
	if sent := c.server.Take(); !slices.Equal(sent, []string{"q: physician"}) {
		t.Errorf("the query was sent as %q", sent)
	}
	const inSQL = `SELECT url FROM search('', match => 'any', embedding => $1) LIMIT 1`
	var url string
	if err := c.conn.QueryRow(t.Context(), inSQL, testweb.VectorOf("small", "automobile")).Scan(&url); url != "https://example.org/a" {
		t.Errorf("a vector finds %q, %v", url, err)
	}
	if _, err := c.conn.Exec(t.Context(), inSQL, testweb.VectorOf("m", "car")); err == nil || !strings.Contains(err.Error(), "must be 32") {
		t.Errorf("another model's vector gives %v", err)
	}
	if err := c.Index.UseEmbedder(t.Context(), search.EmbedFlags{Model: "m"}); err == nil {
		t.Error("a reader may use another model")
	}

	c.record(search.EmbedFlags{URL: "none"})
	c.put("c", "", "A secret.")
	c.wantSent()
	c.wantVectors(0)
}

func TestBadEmbedFlags(t *testing.T) {
	for flags, option := range map[search.EmbedFlags]string{
		{URL: "localhost:11434", Model: "m"}:            "embed-url",
		{URL: "http://me:key@localhost/v1", Model: "m"}: "embed-url",
		{Model: "m"}:                 "embed-url",
		{URL: "http://localhost/v1"}: "embed-model",
		{URL: "http://localhost/v1", Model: "m", Prefixes: "q"}: "embed-prefixes",
	} {
		_, err := flags.Over(search.Embedder{})
		if bad, ok := errors.AsType[*jobs.OptionError](err); !ok || bad.Option != option {
			t.Errorf("%+v gives %v", flags, err)
		}
	}
}
