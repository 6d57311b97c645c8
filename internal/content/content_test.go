package content

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/internal/testweb"
)

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01"

func noise(size int) string {
	b := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(b)
	return string(b)
}

func TestIdentify(t *testing.T) {
	page, pdf := testweb.Article("Mills"), testweb.PDF("Mills", "Text")
	for _, c := range []struct {
		name, declared, body string
		want                 Type
	}{
		{"parameters and case", "Text/HTML; Charset=UTF-8", page, htmlType},
		{"no semicolon", "text/html charset=utf-8", page, htmlType},
		{"repeated header", "text/plain, text/html", page, htmlType},
		{"no type", "", page, htmlType},
		{"nonsense", "html", "\ufeff <!-- a --><p>Text", htmlType},
		{"octet-stream page", "application/octet-stream", page, htmlType},
		{"page in place of a PDF", "application/pdf", page, htmlType},
		{"page with NULs", "text/html", "<html>\x00\x00\x00<p>a\x00", htmlType},
		{"source shown as text", "text/plain", page, plainType},
		{"HTML that is called Markdown", "text/markdown", "<!DOCTYPE html><p>A", Type{HTML, "text/html"}},
		{"Markdown that opens with a tag", "text/markdown", "<div align=center>\n\n# A", Type{Markdown, "text/markdown"}},
		{"JSON sent as a page", "text/html", `{"a": 1}`, Type{PlainText, "application/json"}},
		{"JSON with no type", "", `{"a": 1}`, Type{PlainText, "application/json"}},
		{"suffix", "application/ld+json", `{}`, Type{PlainText, "application/ld+json"}},
		{"XHTML sent as XML", "text/xml", `<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">`, Type{HTML, "application/xhtml+xml"}},
		{"CSV from Windows", "application/vnd.ms-excel", "a,b\n1,2\n3,4\n", Type{PlainText, "text/csv"}},
		{"text with no type", "", "Some words.", plainType},
		{"UTF-16 text", "text/plain", "\xff\xfea\x00b\x00c\x00", plainType},
		{"PDF as a download", "application/force-download", pdf, pdfType},
		{"PDF as a page", "text/html", pdf, pdfType},
		{"PDF after junk", "application/pdf", "Warning: x\n" + pdf, pdfType},
		{"text about PDF", "text/plain", "%PDF-1.4 is how such files begin.", plainType},
		{"declared image", "image/png", "words", Type{Media, "image/png"}},
		{"SVG", "image/svg+xml", "<svg/>", Type{Media, "image/svg+xml"}},
		{"declared font", "application/x-font-ttf", "", Type{Media, "application/x-font-ttf"}},
		{"image as a page", "text/html", png, Type{Media, "image/png"}},
		{"image with no type", "", png, Type{Media, "image/png"}},
		{"text like an executable", "text/plain", "MZ is a postcode area.", plainType},
		{"text like a sound", "text/csv", "ID3,name\n1,a\n", Type{PlainText, "text/csv"}},
		{"archive as a page", "text/html", testweb.Compress("gzip", page), Type{Archive, "application/gzip"}},
		{"Office", "application/msword", noise(100), Type{Archive, "application/msword"}},
		{"noise as a page", "text/html", noise(2000), Type{Binary, "application/octet-stream"}},
	} {
		if got := Identify(c.declared, []byte(c.body)); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestRangeIsNotSniffed(t *testing.T) {
	got := Of(&fetch.Response{
		Status: 206, Headers: fetch.Headers{"content-type": "application/zip", "content-range": "bytes 9-24/99"}, Body: whole(png),
	})
	if got.Family() != FamilyArchive {
		t.Errorf("got %v", got)
	}
}

func whole(body string) fetch.Body { return fetch.Body{Bytes: []byte(body), Complete: true} }

func TestCharsetOrder(t *testing.T) {
	const meta = `<meta charset="koi8-r">`
	for _, c := range []struct {
		name, contentType, body string
		want                    Charset
		ending                  string
		lost                    int
	}{
		{"BOM before header", "text/html; charset=gbk", "\ufeffé", Charset{"utf-8", SourceBOM}, "é", 0},
		{"UTF-16", "text/plain", "\xfe\xff\x00\xe9", Charset{"utf-16be", SourceBOM}, "é", 0},
		{"header before meta", `text/html;charset="Shift_JIS"`, meta + "\x93\xfa\x96\x7b", Charset{"shift_jis", SourceContentType}, "日本", 0},
		{"Latin-1 is Windows", "text/plain; charset=iso-8859-1", "\x93a\x94", Charset{"windows-1252", SourceContentType}, "“a”", 0},
		{"unknown label", "text/html; charset=none", meta + "\xc4\xc1", Charset{"koi8-r", SourceHTMLMeta}, "да", 0},
		{"gb2312 is GBK", "text/html", `<meta http-equiv=Content-Type content="text/html; charset=gb2312">` + "\xd6\xec\xe9\x46", Charset{"gbk", SourceHTMLMeta}, "朱镕", 0},
		{"meta late in the head", "text/html", "<head><style>" + strings.Repeat(" ", 5000) + "</style>" + meta + "\xc4", Charset{"koi8-r", SourceHTMLMeta}, "д", 0},
		{"meta in a comment", "text/html", "<!--" + meta + "-->é", Charset{"utf-8", SourceUTF8Valid}, "é", 0},
		{"meta in plain text", "text/plain", meta + "é", Charset{"utf-8", SourceUTF8Valid}, "é", 0},
		{"meta that cannot be true", "text/html", `<meta charset=utf-16>é`, Charset{"utf-8", SourceHTMLMeta}, "é", 0},
		{"XML", "text/xml", `<?xml version="1.0" encoding='windows-1251'?>` + "\xe4", Charset{"windows-1251", SourceXMLDecl}, "д", 0},
		{"UTF-8 that starts late", "text/html", strings.Repeat("a", 5000) + "é", Charset{"utf-8", SourceUTF8Valid}, "é", 0},
		{"fallback", "text/html", "caf\xe9", Charset{"windows-1252", SourceFallback}, "café", 0},
		{"losses are counted", "text/plain; charset=utf-8", "\ufffda\xffb\xff", Charset{"utf-8", SourceContentType}, "a\ufffdb\ufffd", 2},
	} {
		got := FindCharset(c.contentType, Declared(c.contentType).Kind, whole(c.body))
		text, lost := got.Decode(whole(c.body))
		if got != c.want || !strings.HasSuffix(string(text), c.ending) || strings.HasPrefix(string(text), "\ufeff") || lost != c.lost {
			t.Errorf("%s: got %v, %.80q and %d lost; want %v, …%q and %d", c.name, got, text, lost, c.want, c.ending, c.lost)
		}
	}
}

func TestAnyCutOfUTF8StaysUTF8(t *testing.T) {
	const text = "aé日🙂z日本"
	for from := range len(text) {
		for to := from; to <= len(text); to++ {
			body := fetch.Body{Bytes: []byte(text[from:to])}
			found := FindCharset("", PlainText, body)
			if got, lost := found.Decode(body); found.Name != "utf-8" || lost != 0 || !strings.Contains(text, string(got)) {
				t.Errorf("bytes %d to %d: %v, %q, %d lost", from, to, found, got, lost)
			}
		}
	}
}

func TestDeclaredTextComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for label, alphabet := range map[string]string{
		"gbk": "水磨坊镕a ", "shift_jis": "水車ｱ表a ", "euc-kr": "물레방아a ", "big5": "水磨許a ", "iso-2022-jp": "水車a ",
		"windows-1251": "мельница a", "iso-8859-2": "młyń a", "utf-8": "🙂é水a ",
	} {
		encoding, _ := charset.Lookup(label)
		letters := []rune(alphabet)
		for range 50 {
			page, contentType := "<p>", "text/html; charset="+label
			if random.IntN(2) == 0 {
				page, contentType = "<meta charset="+label+">", "text/html"
			}
			for range random.IntN(40) {
				page += string(letters[random.IntN(len(letters))])
			}
			raw, err := encoding.NewEncoder().String(page)
			if err != nil {
				t.Fatal(err)
			}
			text, lost := FindCharset(contentType, Identify(contentType, []byte(raw)).Kind, whole(raw)).Decode(whole(raw))
			if string(text) != page || lost != 0 {
				t.Fatalf("%s: got %q with %d lost, want %q", label, text, lost, page)
			}
		}
	}
}

func FuzzIdentifyAndDecode(f *testing.F) {
	f.Add("text/html; charset=gbk", []byte("<meta charset=utf-16>\xd6\xec"), true)
	f.Add("", []byte("\xff\xfe<\x00"), false)
	f.Add("text/xml", []byte(`<?xml encoding="x-user-defined"?>%PDF-`), true)
	f.Fuzz(func(t *testing.T, contentType string, raw []byte, complete bool) {
		found, body := Identify(contentType, raw), fetch.Body{Bytes: raw, Complete: complete}
		if found.Kind == "" || strings.ContainsAny(found.MediaType, "; \x00") {
			t.Errorf("type = %q", found)
		}
		if text, lost := FindCharset(contentType, found.Kind, body).Decode(body); !utf8.Valid(text) || lost < 0 {
			t.Errorf("text = %q, with %d lost", text, lost)
		}
	})
}
