package botauth

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The test key of RFC 9421, B.1.4, and its thumbprint as Web Bot Auth's examples have it.
const (
	testJWK = `{"kty": "OKP", "crv": "Ed25519", "kid": "test-key-ed25519",
		"d": "n4Ni-HpISpVObnQMW0wOhCKROaIKqKtW_2ZYb2p9KcU", "x": "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs"}`
	testPEM = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIJ+DYvh6SEqVTm50DFtMDoQikTmiCqirVv9mWG9qfSnF\n-----END PRIVATE KEY-----\n"
	testID  = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U"
)

func saved(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestReadKey(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(testPEM, ""), "\x00") + "\x00"
	for _, text := range []string{testJWK, testPEM, "\uFEFF\n" + testJWK, strings.ReplaceAll(testPEM, "\n", "\r\n"), utf16} {
		if key, err := readKey(saved(t, text)); err != nil || key.id != testID {
			t.Errorf("%q gives the key %q, and %v", text, key.id, err)
		}
	}
	public := `{"kty": "OKP", "crv": "Ed25519", "x": "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs"}`
	short := strings.Replace(testJWK, "KcU", "", 1)
	for _, text := range []string{"", "flour", public, `{"kty": "oct", "k": "ZmxvdXI"}`, testPEM[:60], short} {
		if _, err := readKey(saved(t, text)); err == nil || !strings.Contains(err.Error(), "not a private Ed25519 key") {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestCreateKeyReplacesNone(t *testing.T) {
	if err := CreateKey(saved(t, testPEM)); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v", err)
	}
}

func TestSign(t *testing.T) {
	signer, err := NewSigner(saved(t, testPEM), "https://Bot.example/")
	if err != nil {
		t.Fatal(err)
	}
	header, next := http.Header{}, http.Header{}
	signer.Sign(header, "mill.example:8443")
	signer.Sign(next, "mill.example:8443")
	parameters := strings.TrimPrefix(header.Get("Signature-Input"), "sig1=")
	for _, part := range []string{`("@authority" "signature-agent");created=`, `;expires=`, `;tag="web-bot-auth"`, `;keyid="` + testID} {
		if !strings.Contains(parameters, part) {
			t.Errorf("%s lacks %s", parameters, part)
		}
	}
	base := "\"@authority\": mill.example:8443\n\"signature-agent\": \"https://bot.example\"\n\"@signature-params\": " + parameters
	signature, _ := base64.StdEncoding.DecodeString(strings.Trim(strings.TrimPrefix(header.Get("Signature"), "sig1="), ":"))
	if !ed25519.Verify(signer.key.private.Public().(ed25519.PublicKey), []byte(base), signature) {
		t.Errorf("%v does not sign %s", header, base)
	}
	if next.Get("Signature") == header.Get("Signature") {
		t.Error("two requests have one signature")
	}
}
