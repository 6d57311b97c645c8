package pdf

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/fetchmill/fetchmill/internal/extract/doctree"
	"github.com/fetchmill/fetchmill/internal/testweb"
	"github.com/fetchmill/fetchmill/jobs"
)

var shared *Engine

func start() *Engine {
	cache, _ := os.UserCacheDir()
	engine, err := Start(filepath.Join(cache, jobs.Product))
	if err != nil {
		panic(err)
	}
	return engine
}

func TestMain(m *testing.M) {
	shared = start()
	m.Run()
}

func plain(file string) doctree.File { return doctree.File{Bytes: []byte(file), Plain: true} }

var simple = testweb.PDF("Mills", "One page")

func wantReason(t *testing.T, reader *Engine, file string, want jobs.Reason) {
	t.Helper()
	_, err := reader.Read(plain(file))
	if failure, ok := errors.AsType[*jobs.Failure](err); !ok || failure.Code != jobs.NoContent || failure.Reason != want || failure.Message == "" {
		t.Errorf("got %#v, want %s", err, want)
	}
}

func wantWorking(t *testing.T, reader *Engine) {
	t.Helper()
	if document, err := reader.Read(plain(simple)); err != nil || document.Plain != "One page" {
		t.Fatalf("got %+v, %v", document, err)
	}
}

func TestRead(t *testing.T) {
	file := testweb.PDF("On  (water) mills", "First line\nSecond line", "", "Last page")
	got, err := shared.Read(doctree.File{Bytes: []byte(file)})
	if err != nil || got.Title != "On  (water) mills" || got.Author != "The Miller" || !got.Created.Equal(time.Date(2024, 3, 5, 11, 0, 0, 0, time.UTC)) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := shared.Read(plain(file)); err != nil || got.Plain != "First line\nSecond line\n\n\n\nLast page" {
		t.Errorf("got %q, %v", got.Plain, err)
	}
}

func TestUnreadableFilesGetTheirReason(t *testing.T) {
	key := strings.Repeat("ab", 32)
	locked := "/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <" + key + "> /U <" + key + "> >> /ID [<01> <01>]"
	wantReason(t, shared, testweb.PDFOf(locked, testweb.PDFStream("", "")), ReasonEncrypted)
	wantReason(t, shared, testweb.PDFOf("", testweb.PDFStream("", "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q")), ReasonScanned)
	for _, broken := range []string{"", "%PDF-1.7\nand no more", simple[:len(simple)/4], testweb.PDFOf("")} {
		wantReason(t, shared, broken, ReasonBroken)
	}
	wantWorking(t, shared)
}

func TestAWrongIndexIsMended(t *testing.T) {
	shifted := strings.Replace(simple, "\n", "\n% a comment that moves every object\n", 1)
	if document, err := shared.Read(plain(shifted)); err != nil || document.Plain != "One page" {
		t.Errorf("got %+v, %v", document, err)
	}
}

func TestDamageNeverHarmsTheNextFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		file := []byte(simple)
		for range 8 {
			file[random.IntN(len(file))] = byte(random.Int())
		}
		_, err := shared.Read(plain(string(file)))
		if failure, ok := errors.AsType[*jobs.Failure](err); err != nil && (!ok || failure.Code != jobs.NoContent) {
			t.Fatalf("%q: %v", file, err)
		}
	}
	wantWorking(t, shared)
}

func TestDatesComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		date := time.Unix(random.Int64N(1<<31), 0).In(time.FixedZone("", (random.IntN(48)-24)*1800))
		zone := date.Format("-0700")
		if text := "D:" + date.Format("20060102150405") + zone[:3] + "'" + zone[3:] + "'"; !parseDate(text).Equal(date) {
			t.Fatalf("%s is read as %v", text, parseDate(text))
		}
	}
	for text, want := range map[string]string{
		"D:2024": "2024-01-01", "20240305": "2024-03-05", "D:20240305101500Z00'00'": "2024-03-05", "D:20240305230000-05": "2024-03-06", "last year": "0001-01-01",
	} {
		if got := parseDate(text).Format(time.DateOnly); got != want {
			t.Errorf("%s is read as %s, want %s", text, got, want)
		}
	}
}

func FuzzMetadata(f *testing.F) {
	f.Add("D:20240305120000+01'00'")
	f.Add("hy\x02phen\ufffe\r\n\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if date := parseDate(text); !date.IsZero() && (date.Year() < 1 || date.Year() > 9999) {
			t.Errorf("date = %v", date)
		}
		if clean := cleanText(text); !utf8.ValidString(clean) || strings.ContainsAny(clean, "\x00\x02\r\ufffe") {
			t.Errorf("text = %q", clean)
		}
	})
}

// FuzzRead takes a page's operators, since nearly every change to a whole file only breaks it.
func FuzzRead(f *testing.F) {
	f.Add(show("F2", 20, 72, 700, "Water")+show("F1", 10, 72, 670, prose...)+show("F3", 10, 72, 600, "a  b", "c  d"), false)
	f.Add("70 660 100 20 re 170 660 100 20 re 70 680 200 20 re S BT /F1 9 Tf 0 1 -1 0 90 662 Tm [(a-) -900 (1.)] TJ ET"+testweb.PDFImage(9, 9), false)
	f.Add(report(), true)
	f.Fuzz(func(t *testing.T, data string, isWholeFile bool) {
		if !isWholeFile {
			data = fileOf(data, data)
		}
		wantAnOutcome(t, data)
	})
}

func wantAnOutcome(t *testing.T, file string) {
	document, err := shared.Read(doctree.File{Bytes: []byte(file)})
	if failure, ok := errors.AsType[*jobs.Failure](err); err == nil && document.Body == nil || err != nil && (!ok ||
		failure.Code != jobs.NoContent) {
		t.Fatalf("got %+v, %v", document, err)
	}
	if shared.pdfium.Err() != nil {
		shared = start()
	}
}
