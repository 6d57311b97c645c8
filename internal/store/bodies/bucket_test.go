package bodies

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
)

// standIn answers as the hosted services do where SeaweedFS differs. As Google's, it has a 404 for the DELETE of a missing key.
type standIn struct {
	objects sync.Map
	// denied is the one action that its policy lacks.
	denied string
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, code string) {
		w.WriteHeader(status)
		fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
	}
	action := map[string]string{"PUT": "s3:PutObject", "GET": "s3:GetObject", "HEAD": "s3:GetObject", "DELETE": "s3:DeleteObject"}[r.Method]
	object, exists := s.objects.Load(r.URL.Path)
	switch {
	case !strings.Contains(r.Header.Get("Authorization"), "Credential=mill/"), action == s.denied,
		!exists && action == "s3:GetObject" && s.denied == "s3:ListBucket":
		refuse(http.StatusForbidden, "AccessDenied")
	case r.Method == http.MethodPut:
		data, _ := io.ReadAll(r.Body)
		s.objects.Store(r.URL.Path, string(data))
	case !exists:
		refuse(http.StatusNotFound, "NoSuchKey")
	case r.Method == http.MethodDelete:
		s.objects.Delete(r.URL.Path)
		w.WriteHeader(http.StatusNoContent)
	default:
		http.ServeContent(w, r, "", time.Now(), strings.NewReader(fmt.Sprint(object)))
	}
}

// standInBucket leaves the process no source of credentials but explicit keys.
func standInBucket(t *testing.T, denied string) *bucket {
	for _, name := range append(containerRoles, "AWS_ACCESS_KEY", "AWS_SECRET_KEY", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE") {
		t.Setenv(name, "")
	}
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_REGION", "us-east-1")
	t.Setenv("AWS_ACCESS_KEY_ID", "mill")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "flour")
	server := httptest.NewServer(&standIn{denied: denied})
	t.Cleanup(server.Close)
	b, err := newBucket(Setting{"s3://corpus/mill", server.URL}, uuid.New())
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func wantError(t *testing.T, err error, phrase string) {
	t.Helper()
	if (err == nil) != (phrase == "") || err != nil && !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want %q", err, phrase)
	}
}

func TestEachPermissionIsTried(t *testing.T) {
	for _, denied := range []string{"", "s3:PutObject", "s3:GetObject", "s3:DeleteObject", "s3:ListBucket"} {
		wantError(t, standInBucket(t, denied).tryPermissions(t.Context()), denied)
	}
}

func TestRemovingAMissingPackSucceeds(t *testing.T) {
	wantError(t, standInBucket(t, "").remove(t.Context(), uuid.New()), "")
}

func TestAPackIsLostWithoutListingOnlyIfTheMarkerCanBeRead(t *testing.T) {
	b := standInBucket(t, "s3:ListBucket")
	wantError(t, b.checkPack(t.Context(), uuid.New()), "refuses access")
	wantError(t, b.mark(t.Context()), "")
	_, readErr := b.get(t.Context(), uuid.New(), 0, 1)
	if err := b.checkPack(t.Context(), uuid.New()); !errors.Is(err, ErrLost) || !errors.Is(readErr, ErrLost) {
		t.Errorf("a missing pack gives %v and %v", err, readErr)
	}
}

func TestAContainersRoleOutlastsTheMachines(t *testing.T) {
	agent := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/role" {
			w.WriteHeader(http.StatusTeapot)
		}
		fmt.Fprint(w, `{"AccessKeyId": "mill", "SecretAccessKey": "flour", "Expiration": "2100-01-01T00:00:00Z"}`)
	}))
	defer agent.Close()
	for address, want := range map[string]string{
		agent.URL + "/role": "", agent.URL + "/broken": "gets no role: 418", "": "gets no role: AWS_EC2_METADATA_DISABLED",
	} {
		b := standInBucket(t, "")
		t.Setenv("AWS_ACCESS_KEY_ID", "")
		t.Setenv("AWS_SECRET_ACCESS_KEY", "")
		t.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", address)
		wantError(t, b.mark(t.Context()), want)
	}
}

// StandInEndpoint starts a stand-in for the tests outside the package, and returns its address.
func StandInEndpoint(t *testing.T) string { return standInBucket(t, "").setting.Endpoint }

// Holds reports whether the bucket has an object for a pack.
func (s *Store) Holds(t *testing.T, pack uuid.UUID) bool {
	return s.bucket.Load().stat(t.Context(), pack.String()) == nil
}
