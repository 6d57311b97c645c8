package mcptools

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/net/html/charset"

	"github.com/fetchmill/fetchmill/internal/content"
	"github.com/fetchmill/fetchmill/internal/fetch"
	"github.com/fetchmill/fetchmill/jobs"
)

var charsets = strings.Fields("utf-8 utf-16le utf-16be windows-1252 koi8-r shift_jis euc-jp iso-2022-jp gbk gb18030 big5 euc-kr")

// randomResponse is text in a random charset, at times with a byte order mark or with bytes that it does not have.
func randomResponse(t *testing.T, random *rand.Rand) *fetch.Response {
	characters := []rune("ab \n\"<é€жア水車한😀𠮷\uFFFD\uFEFF")
	text := make([]rune, random.IntN(40))
	for i := range text {
		text[i] = characters[random.IntN(len(characters))]
	}
	name := charsets[random.IntN(len(charsets))]
	encoding, _ := charset.Lookup(name)
	body, err := encoding.NewEncoder().Bytes([]byte(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	for range min(len(body), max(0, random.IntN(8)-4)) {
		body[random.IntN(len(body))] = byte(random.Uint32())
	}
	contentType := "text/plain; charset=" + name
	if random.IntN(10) == 0 {
		contentType = "application/zip"
	}
	return &fetch.Response{Status: 200, Headers: fetch.Headers{"content-type": contentType}, Body: fetch.Body{Bytes: body, Complete: true}}
}

// windowsOf follows next_offset from the start.
func windowsOf(t *testing.T, response *fetch.Response, f format, size int64) (windows []view) {
	for offset := new(int64(0)); offset != nil; {
		request := fetchURL{format: f, maxBytes: size, offset: *offset}
		window, err := request.view(response, nil, request.call(verbatimBytes))
		if err != nil || window.Truncated != (window.NextOffset != nil) || window.Truncated && *window.NextOffset <= *offset {
			t.Fatalf("at %d of %q, the window is %s: %v", *offset, response.Body.Bytes, encode(window), err)
		}
		windows, offset = append(windows, window), window.NextOffset
	}
	return windows
}

func TestWindowsJoinToTheWhole(t *testing.T) {
	const longestCharacter = 4
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 0))
		response, size := randomResponse(t, random), 1+random.Int64N(12)
		body, kind := response.Body.Bytes, content.Of(response)
		about := fmt.Sprintf("seed %d, %s, windows of %d over %q", seed, response.Headers["content-type"], size, body)
		whole, lost := body, 0
		if kind.Family() == content.FamilyText {
			whole, lost = content.FindCharset(response.Headers["content-type"], kind.Kind, response.Body).Decode(response.Body)
		}

		var joined string
		var returned int
		for _, w := range windowsOf(t, response, formatRaw, size) {
			exact := body[returned:][:*w.BytesReturned]
			if *w.SHA256Returned != jobs.HashOf(exact).String() || len(exact) > max(int(size), longestCharacter) {
				t.Fatalf("%s: the window %s is not these bytes, or too long", about, encode(w))
			}
			if returned, lost = returned+len(exact), lost-w.DecodeReplacements; w.Encoding == "base64" {
				decoded, _ := base64.StdEncoding.DecodeString(*w.Body)
				*w.Body = string(decoded)
			}
			joined += *w.Body
		}
		if joined != string(whole) || returned != len(body) || lost != 0 {
			t.Fatalf("%s: %d raw bytes join to %q, want %q; losses differ by %d", about, returned, joined, whole, lost)
		}
		if kind.Family() != content.FamilyText {
			continue
		}

		joined = ""
		units := func(text string) int64 { return int64(len(utf16.Encode([]rune(text)))) }
		for _, w := range windowsOf(t, response, formatText, size) {
			if w.Offset != units(joined) || units(*w.Text) > max(size, 2) || *w.TextCharsTotal != units(string(whole)) {
				t.Fatalf("%s: the window %s does not count UTF-16 code units", about, encode(w))
			}
			joined += *w.Text
		}
		if joined != string(whole) {
			t.Fatalf("%s: the text joins to %q, want %q", about, joined, whole)
		}
	}
}
