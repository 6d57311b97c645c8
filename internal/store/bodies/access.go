package bodies

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// ErrNoListing says that a bucket works, but refuses a key that it does not have.
var ErrNoListing = errors.New("without s3:ListBucket, a forbidden object cannot be told from a lost one; grant that too")

// containerRoles are the variables by which EKS and ECS offer a role.
var containerRoles = []string{"AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"}

// role is the last source of credentials. It keeps its failure, which the chain of sources drops.
type role struct {
	credentials.IAM
	failure atomic.Pointer[error]
}

func newRole() *role {
	return &role{IAM: credentials.IAM{Client: &http.Client{Timeout: 3 * time.Second}}}
}

func (r *role) RetrieveWithCredContext(cc *credentials.CredContext) (keys credentials.Value, err error) {
	inContainer := slices.ContainsFunc(containerRoles, func(name string) bool { return os.Getenv(name) != "" })
	if !inContainer && strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		err = errors.New("AWS_EC2_METADATA_DISABLED is set")
	} else {
		keys, err = r.IAM.RetrieveWithCredContext(cc)
	}
	r.failure.Store(&err)
	return keys, err
}

// advice says what to do about a refusal.
func (r *role) advice() string {
	if failure := r.failure.Load(); failure != nil && *failure != nil {
		return "this process has no AWS keys in its variables or its credentials file, and gets no role: " + rootCause(*failure)
	}
	return "check the AWS credentials of this process, and the bucket's policy"
}

// tryPermissions does to a test object all that is done to a pack. Its error names the action that failed.
func (b *bucket) tryPermissions(ctx context.Context) error {
	const text = "A test by fetchmill doctor.\n"
	object := uuid.New()
	if err := b.put(ctx, object.String(), []byte(text)); err != nil {
		return fmt.Errorf("s3:PutObject: %w", err)
	}
	_, readErr := b.get(ctx, object, 0, int64(len(text)))
	if errors.Is(readErr, ErrLost) { // it was written a moment ago
		readErr = errRefused
	}
	switch err := b.remove(ctx, object); {
	case readErr != nil:
		return fmt.Errorf("s3:GetObject: %w", readErr)
	case err != nil:
		return fmt.Errorf("s3:DeleteObject: %w", err)
	case b.refusesMissingKeys(ctx):
		return ErrNoListing
	default:
		return nil
	}
}
