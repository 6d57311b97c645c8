package botauth

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lestrrat-go/jwx/v3/jwk"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxKeyFile = 64 << 10

// keyPair is an Ed25519 key.
type keyPair struct {
	private ed25519.PrivateKey
	public  jwk.Key
	// id is the thumbprint of RFC 7638, by which a signature names its key.
	id string
}

// CreateKey writes a new key to a file that only its owner can read. It fails with fs.ErrExist if there is one.
func CreateKey(path string) error {
	_, private, _ := ed25519.GenerateKey(nil)          // the system's source never fails
	encoded, _ := x509.MarshalPKCS8PrivateKey(private) // it takes every such key
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(pem.Encode(file, &pem.Block{Type: "PRIVATE KEY", Bytes: encoded}), file.Sync(), file.Close())
}

// readKey reads a private key in PEM, as OpenSSL writes it, or as a JWK. No error repeats any of the file.
func readKey(path string) (keyPair, error) {
	file, err := os.Open(path)
	if err != nil {
		return keyPair{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(transform.NewReader(io.LimitReader(file, maxKeyFile), unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return keyPair{}, err
	}
	text = bytes.TrimSpace(text)
	var key keyPair
	parsed, err := jwk.ParseKey(text, jwk.WithPEM(!bytes.HasPrefix(text, []byte("{"))))
	if err != nil || jwk.Export(parsed, &key.private) != nil {
		return keyPair{}, fmt.Errorf("%s is not a private Ed25519 key in PEM or JWK, with no passphrase; `fetchmill sign-key` makes one", path)
	}
	if key.public, err = jwk.Import(key.private.Public()); err != nil {
		return keyPair{}, err
	}
	thumbprint, err := key.public.Thumbprint(crypto.SHA256)
	key.id = base64.RawURLEncoding.EncodeToString(thumbprint)
	return key, errors.Join(err, key.public.Set(jwk.KeyIDKey, key.id))
}

// Directory returns the JSON that publishes the key's public half.
func (s *Signer) Directory() ([]byte, error) {
	return json.Marshal(map[string][]jwk.Key{"keys": {s.key.public}})
}
