//go:build full

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/fetchmill/fetchmill/internal/testenv"
)

var s3Environment = []string{"AWS_ACCESS_KEY_ID=mill", "AWS_SECRET_ACCESS_KEY=flour", "AWS_EC2_METADATA_DISABLED=true"}

// s3Server is a SeaweedFS with the bucket "corpus".
type s3Server struct {
	t      *testing.T
	url    string
	client *minio.Client
	// prefix is the part of the bucket that it lists.
	prefix string
	// gateway is the process that speaks S3, and gatewayArgs start it. It runs apart from the storage,
	// which takes 15 s to restart.
	gateway     *testenv.Process
	gatewayArgs []string
}

// weedOnLoopback returns the flags that put all of a SeaweedFS on free ports of loopback, and its S3 server on the given one.
func weedOnLoopback(t *testing.T, port int) []string {
	args := []string{"-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-volume.preStopSeconds=0", "-s3.port.iceberg=0", fmt.Sprint("-s3.port=", port)}
	for _, flag := range strings.Fields("master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc") {
		args = append(args, fmt.Sprintf("-%s=%d", flag, testenv.Port(t)))
	}
	return args
}

// startS3 returns at once. The bucket is there after awaitBucket.
func startS3(t *testing.T) s3Server {
	dir, port, filer, filerGRPC := testenv.Dir(t), testenv.Port(t), testenv.Port(t), testenv.Port(t)
	args := []string{"server", "-filer", "-dir=" + dir, "-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-volume.max=50"}
	args = append(args, weedOnLoopback(t, port)...)
	args = append(args, fmt.Sprint("-filer.port=", filer), fmt.Sprint("-filer.port.grpc=", filerGRPC))
	t.Cleanup(testenv.Command{Program: "weed", Dir: dir}.Start(t, args...).Kill)

	address := fmt.Sprint("127.0.0.1:", port)
	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4("mill", "flour", ""), MaxRetries: 1})
	check(t, err)
	s := s3Server{t: t, url: "http://" + address, client: client, gatewayArgs: []string{
		"s3", fmt.Sprintf("-filer=127.0.0.1:%d.%d", filer, filerGRPC),
		"-ip.bind=127.0.0.1", "-port.iceberg=0", fmt.Sprint("-port=", port), fmt.Sprint("-port.grpc=", testenv.Port(t)),
	}}
	s.startGateway()
	return s
}

func (s *s3Server) startGateway() {
	s.gateway = testenv.Command{Program: "weed", Dir: testenv.Dir(s.t), Env: s3Environment}.Start(s.t, s.gatewayArgs...)
	s.t.Cleanup(s.gateway.Kill)
}

// awaitBucket makes the bucket, and returns once that takes writes.
func (s s3Server) awaitBucket() {
	testenv.Eventually(s.t, "a bucket", func() bool {
		return s.client.MakeBucket(s.t.Context(), "corpus", minio.MakeBucketOptions{}) == nil
	})
	for i := range 3 { // a new server may take one write, and then hold the next for longer than fetchmill waits
		testenv.Eventually(s.t, "a write", func() bool {
			ctx, cancel := context.WithTimeout(s.t.Context(), time.Second) // or it would also wait out its own long pause
			defer cancel()
			_, err := s.client.PutObject(ctx, "corpus", fmt.Sprint("ready/", i), strings.NewReader("."), 1,
				minio.PutObjectOptions{DisableMultipart: true, DisableContentSha256: true, SendContentMd5: true})
			return err == nil
		})
	}
}

// under returns the server as one test sees it, which lists only a part of the bucket.
func (s s3Server) under(t *testing.T, prefix string) s3Server {
	s.t, s.prefix = t, prefix
	return s
}

func (s s3Server) read(key string) ([]byte, error) {
	object, err := s.client.GetObject(s.t.Context(), "corpus", key, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(object)
}

// contents returns all that the bucket holds, and in how many objects.
func (s s3Server) contents() (all []byte, objects int) {
	for info := range s.client.ListObjects(s.t.Context(), "corpus", minio.ListObjectsOptions{Prefix: s.prefix, Recursive: true}) {
		check(s.t, info.Err)
		data, _ := s.read(info.Key) // a sweep may have just removed it
		all, objects = append(all, data...), objects+1
	}
	return all, objects
}

// take removes an object, and returns what puts it back.
func (s s3Server) take(key string) (restore func()) {
	data, err := s.read(key)
	check(s.t, err)
	check(s.t, s.client.RemoveObject(s.t.Context(), "corpus", key, minio.RemoveObjectOptions{}))
	return func() {
		_, err := s.client.PutObject(s.t.Context(), "corpus", key, bytes.NewReader(data), int64(len(data)), minio.PutObjectOptions{})
		check(s.t, err)
	}
}

// keys lists the packs, and the marker.
func (s s3Server) keys() (packs []string, marker string) {
	for info := range s.client.ListObjects(s.t.Context(), "corpus", minio.ListObjectsOptions{Prefix: s.prefix, Recursive: true}) {
		check(s.t, info.Err)
		if strings.HasSuffix(info.Key, "/fetchmill") {
			marker = info.Key
		} else {
			packs = append(packs, info.Key)
		}
	}
	return packs, marker
}
