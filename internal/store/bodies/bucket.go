package bodies

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/fetchmill/fetchmill/jobs"
)

// marker is an object that shows a bucket to be the corpus's.
const marker = "fetchmill"

// ErrLost says that the corpus's bucket answers, and lacks an object which the database names.
var ErrLost = errors.New("the bucket has lost an object")

var (
	errNoObject = errors.New("the object store has no such object")
	errNoMarker = errors.New("the bucket lacks this corpus's marker")
	errNoBucket = errors.New("the object store has no such bucket; create it")
	errRefused  = errors.New("the object store refuses access")
)

// bucket is one corpus's folder on an S3 server.
type bucket struct {
	client *minio.Core
	// founder writes without asking for the bucket's region. A bucket that its first write makes has none before that.
	founder      *minio.Client
	role         *role
	name, folder string
	// setting is in normal form, with its defaults.
	setting Setting
	// ownEndpoint says that this process was given another endpoint than the recorded one.
	ownEndpoint bool
}

func newBucket(setting Setting, corpus uuid.UUID) (*bucket, error) {
	address, isS3 := strings.CutPrefix(setting.Location, "s3://")
	name, prefix, _ := strings.Cut(address, "/")
	if !isS3 || s3utils.CheckValidBucketName(name) != nil {
		return nil, jobs.BadOption("bodies", "takes s3://BUCKET/PREFIX")
	}
	endpoint, err := url.Parse(cmp.Or(setting.Endpoint, os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		return nil, jobs.BadOption("bodies-endpoint", "takes a URL such as https://s3.example.org, with no path and no password")
	}
	role := newRole()
	options := minio.Options{
		Creds:  credentials.NewChainCredentials([]credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}, role}),
		Secure: endpoint.Scheme == "https", Region: cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")), MaxRetries: 2,
	}
	founding := options
	founding.Region = cmp.Or(options.Region, "us-east-1")
	client, err := minio.NewCore(endpoint.Host, &options)
	founder, founderErr := minio.New(endpoint.Host, &founding)
	if err = cmp.Or(err, founderErr); err != nil {
		return nil, jobs.BadOption("bodies-endpoint", "is invalid: %v", err)
	}
	prefix = path.Clean("/" + prefix)[1:]
	return &bucket{
		client: client, founder: founder, role: role, name: name, folder: path.Join(prefix, corpus.String()),
		setting: Setting{"s3://" + path.Join(name, prefix), endpoint.String()},
	}, nil
}

// within bounds a request that moves some bytes, at no less than 1 MB a second.
func within(ctx context.Context, size int64) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, 10*time.Second+time.Duration(size)*time.Microsecond)
}

func (b *bucket) put(ctx context.Context, object string, data []byte) error {
	ctx, cancel := within(ctx, int64(len(data)))
	defer cancel()
	putWith := func(client *minio.Client) error {
		_, err := client.PutObject(ctx, b.name, path.Join(b.folder, object), bytes.NewReader(data), int64(len(data)),
			minio.PutObjectOptions{DisableMultipart: true, DisableContentSha256: true, SendContentMd5: true})
		return b.explain(err)
	}
	err := putWith(b.client.Client)
	if errors.Is(err, errNoBucket) && putWith(b.founder) == nil {
		return nil
	}
	return err
}

func (b *bucket) get(ctx context.Context, pack uuid.UUID, start, size int64) ([]byte, error) {
	ctx, cancel := within(ctx, size)
	defer cancel()
	var part minio.GetObjectOptions
	if err := part.SetRange(start, start+size-1); err != nil {
		return nil, err
	}
	body, _, _, err := b.client.GetObject(ctx, b.name, path.Join(b.folder, pack.String()), part)
	if err != nil {
		return nil, b.explainRead(ctx, pack, b.explain(err))
	}
	defer body.Close()
	data := make([]byte, size)
	_, err = io.ReadFull(body, data)
	return data, b.explain(err)
}

func (b *bucket) stat(ctx context.Context, object string) error {
	ctx, cancel := within(ctx, 0)
	defer cancel()
	_, err := b.client.StatObject(ctx, b.name, path.Join(b.folder, object), minio.StatObjectOptions{})
	return b.explain(err)
}

// checkPack returns ErrLost if a pack is gone.
func (b *bucket) checkPack(ctx context.Context, pack uuid.UUID) error {
	return b.explainRead(ctx, pack, b.stat(ctx, pack.String()))
}

// refusesMissingKeys reports whether the answer for a key that cannot exist is a refusal, as it is without s3:ListBucket.
func (b *bucket) refusesMissingKeys(ctx context.Context) bool {
	return errors.Is(b.stat(ctx, uuid.NewString()), errRefused)
}

// explainRead takes a missing pack for lost only if the marker can be read, since a wrong server or a wrong key lacks every pack.
func (b *bucket) explainRead(ctx context.Context, pack uuid.UUID, err error) error {
	isMissing := errors.Is(err, errNoObject) || errors.Is(err, errRefused) && b.refusesMissingKeys(ctx)
	if !isMissing {
		return err
	}
	if err := b.check(ctx); err != nil {
		return err
	}
	return fmt.Errorf("%w, %s; restore it, or enqueue the page again without --refresh", ErrLost, b.address(pack.String()))
}

func (b *bucket) address(object string) string { return "s3://" + path.Join(b.name, b.folder, object) }

// remove succeeds for a missing pack, to which some servers, such as Google's, answer 404.
func (b *bucket) remove(ctx context.Context, pack uuid.UUID) error {
	ctx, cancel := within(ctx, 0)
	defer cancel()
	err := b.explain(b.client.RemoveObject(ctx, b.name, path.Join(b.folder, pack.String()), minio.RemoveObjectOptions{}))
	if errors.Is(err, errNoObject) {
		return nil
	}
	return err
}

func (b *bucket) mark(ctx context.Context) error {
	return b.put(ctx, marker, []byte("A fetchmill corpus keeps its origin bytes here. Its database says which object has what.\n"))
}

func (b *bucket) check(ctx context.Context) error {
	err := b.stat(ctx, marker)
	if errors.Is(err, errNoObject) {
		return fmt.Errorf("%w, %s; check --bodies-endpoint, and if that is right, put any object under that key", errNoMarker, b.address(marker))
	}
	return err
}

// explain names the cause and the cure, and no host, since /healthz shows it to anyone.
func (b *bucket) explain(err error) error {
	switch refusal := minio.ToErrorResponse(err); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case refusal.Code == minio.NoSuchKey:
		return errNoObject
	case refusal.Code == minio.NoSuchBucket:
		return errNoBucket
	case refusal.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%w (%s); %s", errRefused, refusal.Code, b.role.advice())
	case refusal.Code != "":
		return fmt.Errorf("the object store answers %s; see its log", refusal.Code)
	}
	return fmt.Errorf("the object store cannot be reached (%s); check that it runs, and --bodies-endpoint", rootCause(err))
}

// rootCause leaves out the addresses that the wrappers of an error name.
func rootCause(err error) string {
	if _, isDNS := errors.AsType[*net.DNSError](err); isDNS {
		return "its name does not resolve"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
