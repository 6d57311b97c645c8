package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

// natsWith starts a JetStream server in this process with more settings, and returns its address.
func natsWith(t *testing.T, settings string) string {
	t.Helper()
	options := &server.Options{}
	check(t, options.ProcessConfigString(settings))
	options.Host, options.Port, options.JetStream, options.StoreDir = "127.0.0.1", testenv.Port(t), true, testenv.Dir(t)
	options.NoSigs, options.NoLog = true, true
	nats, err := server.NewServer(options)
	check(t, err)
	nats.Start()
	t.Cleanup(nats.Shutdown)
	if !nats.ReadyForConnections(testenv.Patience) {
		t.Fatal("NATS does not start")
	}
	return nats.Addr().String()
}

func savedAs(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(testenv.Dir(t), name)
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

// wantAccess takes a batch through NATS.
func (f *fleet) wantAccess(flags ...string) {
	f.t.Helper()
	f.worker(flags...)
	f.enqueue("a", pageURLs(pageSite(f.t, markdownPage), "a", 3), flags...)
	f.awaitDone("a", 3)
	f.await("0", `SELECT count(*) FROM fetchmill.outbox`)
}

// wantRefusal checks that a worker does not wait for what waiting cannot mend, and returns what it said.
func (f *fleet) wantRefusal(cause string, flags ...string) string {
	f.t.Helper()
	result := f.launchWorker(flags...).Wait()
	if result.Code != 1 || !strings.Contains(strings.ToLower(result.Stderr), cause) {
		f.t.Fatalf("the worker exited with %d, and want %q in: %s", result.Code, cause, result.Stderr)
	}
	return result.Stderr
}

func TestNATSPasswordAndSeveralURLs(t *testing.T) {
	t.Parallel()
	address, dead := natsWith(t, `authorization { user: mill, password: "gri/st@1" }`), fmt.Sprint("127.0.0.1:", testenv.Port(t))
	f := fleetOn(t, testenv.Database(t), "nats://mill:gri%2Fst%401@"+dead+", nats://mill:gri%2Fst%401@"+address)
	for _, urls := range []string{"nats://mill:chaff@" + address, "nats://mill:chaff@" + address + ",nats://mill:chaff@" + dead} {
		if said := f.wantRefusal("authorization violation", "--nats-url", urls); strings.Contains(said, "chaff") {
			t.Fatalf("the password is in: %s", said)
		}
	}
	f.wantAccess()
}

func TestNATSCredentialsFile(t *testing.T) {
	t.Parallel()
	pair := func(kind nkeys.PrefixByte) (nkeys.KeyPair, string) {
		keys, err := nkeys.CreatePair(kind)
		check(t, err)
		public, err := keys.PublicKey()
		check(t, err)
		return keys, public
	}
	sign := func(claims jwt.Claims, by nkeys.KeyPair) string {
		token, err := claims.Encode(by)
		check(t, err)
		return token
	}
	operator, operatorID := pair(nkeys.PrefixByteOperator)
	_, systemID := pair(nkeys.PrefixByteAccount)
	account, accountID := pair(nkeys.PrefixByteAccount)
	user, userID := pair(nkeys.PrefixByteUser)
	rights := jwt.NewAccountClaims(accountID)
	rights.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit}
	address := natsWith(t, fmt.Sprintf("operator: %q\nsystem_account: %q\nresolver: MEMORY\nresolver_preload { %[2]s: %q, %s: %q }",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID, sign(jwt.NewAccountClaims(systemID), operator), accountID, sign(rights, operator)))
	seed, err := user.Seed()
	check(t, err)
	credentials, err := jwt.FormatUserConfig(sign(jwt.NewUserClaims(userID), account), seed)
	check(t, err)

	f := fleetOn(t, testenv.Database(t), "nats://"+address)
	f.wantRefusal("--nats-creds")
	f.wantRefusal("no such file", "--nats-creds", filepath.Join(testenv.Dir(t), "missing.creds"))
	f.wantAccess("--nats-creds", savedAs(t, "mill.creds", credentials))
}

func TestNATSOverTLS(t *testing.T) {
	t.Parallel()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	check(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	// One certificate stands for the authority, the server and the client.
	cert := savedAs(t, "cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	key := savedAs(t, "key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
	address := natsWith(t, fmt.Sprintf(`tls { cert_file: %q, ca_file: %[1]q, key_file: %q, verify: true, timeout: 60 }`, cert, key))

	f := fleetOn(t, testenv.Database(t), "tls://"+address)
	f.wantRefusal("unknown authority")
	f.wantAccess("--nats-ca", cert, "--nats-cert", cert, "--nats-key", key)
}
