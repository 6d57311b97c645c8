package bodies

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
	"github.com/fetchmill/fetchmill/jobs"
)

// ErrNoBucket says that the corpus keeps its bodies in Postgres.
var ErrNoBucket = errors.New("this corpus keeps its bytes in Postgres; give --bodies s3://BUCKET/PREFIX to use a bucket")

// Setting says where a corpus keeps its bodies. With no Location, that is Postgres.
type Setting struct {
	// Location is s3://BUCKET/PREFIX.
	Location string `json:"location"`
	// Endpoint is the server's URL.
	Endpoint string `json:"endpoint"`
}

// Setting returns what the corpus has recorded.
func (s *Store) Setting(ctx context.Context) (Setting, error) {
	setting, err := postgres.One[Setting](ctx, s.db.Engine, `SELECT location, endpoint FROM fetchmill.object_store`)
	if errors.Is(err, postgres.ErrNotFound) {
		return Setting{}, nil
	}
	return setting, err
}

// Use applies a process's flags, and records nothing. A Location other than the corpus's is an OptionError.
// An Endpoint may differ from the recorded one, since one server may have several addresses; the bucket's marker shows that it is the same.
func (s *Store) Use(ctx context.Context, given Setting) error {
	if given == (Setting{}) {
		return nil
	}
	recorded, err := s.Setting(ctx)
	if err != nil {
		return err
	}
	if given.Location == "" && recorded.Location == "" {
		return jobs.BadOption("bodies-endpoint", "has no use until the corpus has a bucket")
	}
	b, err := s.connect(ctx, Setting{cmp.Or(given.Location, recorded.Location), cmp.Or(given.Endpoint, recorded.Endpoint)})
	switch {
	case err != nil, recorded.Location == "":
		return err
	case b.setting.Location != recorded.Location:
		return jobs.BadOption("bodies", "must be %s, where this corpus keeps its bytes, or be left out", recorded.Location)
	case b.setting.Endpoint != recorded.Endpoint:
		if err := b.check(ctx); errors.Is(err, errNoMarker) {
			return jobs.BadOption("bodies-endpoint", "leads to a server that lacks this corpus's objects in %s", recorded.Location)
		} else if err != nil {
			return err
		}
		b.ownEndpoint = true
	}
	s.bucket.Store(b)
	return nil
}

// Record is Use for a process that stores. The first Location that is given becomes the corpus's for good.
// If all of the corpus's processes are on oneMachine, an Endpoint also replaces the recorded one, and those that run follow it.
func (s *Store) Record(ctx context.Context, given Setting, oneMachine bool) error {
	if given.Location != "" {
		if err := s.recordFirst(ctx, given); err != nil {
			return err
		}
	}
	if err := s.Use(ctx, given); err != nil { // another process may have come first
		return err
	}
	b := s.bucket.Load()
	if !oneMachine || b == nil || !b.ownEndpoint {
		return nil
	}
	if _, err := s.db.Engine.Exec(ctx, `UPDATE fetchmill.object_store SET endpoint = $1`, b.setting.Endpoint); err != nil {
		return err
	}
	return s.Use(ctx, given) // the endpoint is no longer its own
}

func (s *Store) recordFirst(ctx context.Context, given Setting) error {
	if recorded, err := s.Setting(ctx); err != nil || recorded.Location != "" {
		return err
	}
	b, err := s.connect(ctx, given)
	if err != nil {
		return err
	}
	if err := b.mark(ctx); err != nil {
		return err
	}
	_, err = s.db.Engine.Exec(ctx, `INSERT INTO fetchmill.object_store VALUES (true, $1, $2) ON CONFLICT DO NOTHING`, b.setting.Location, b.setting.Endpoint)
	return err
}

// Probe returns an error unless this process has each permission that a bucket needs.
// It leaves no marker, which would make the bucket pass for a corpus's.
func Probe(ctx context.Context, given Setting) error {
	b, err := newBucket(given, uuid.Nil)
	if err != nil {
		return err
	}
	return b.tryPermissions(ctx)
}

// Check is Probe for the corpus's bucket, which must also have its marker.
func (s *Store) Check(ctx context.Context) error {
	b, err := s.open(ctx)
	if err != nil {
		return err
	}
	err = b.tryPermissions(ctx)
	if err != nil && !errors.Is(err, ErrNoListing) {
		return err
	}
	return cmp.Or(b.check(ctx), err)
}

// open returns the corpus's bucket at the endpoint that is recorded now, unless this process has its own. Or it returns ErrNoBucket.
func (s *Store) open(ctx context.Context) (*bucket, error) {
	b := s.bucket.Load()
	if b != nil && b.ownEndpoint {
		return b, nil
	}
	setting, err := s.Setting(ctx)
	if err != nil || setting.Location == "" {
		return nil, cmp.Or(err, ErrNoBucket)
	}
	if b != nil && b.setting == setting {
		return b, nil
	}
	if b, err = s.connect(ctx, setting); err == nil {
		s.bucket.Store(b)
	}
	return b, err
}

func (s *Store) connect(ctx context.Context, setting Setting) (*bucket, error) {
	corpus, err := s.db.CorpusID(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the id of the corpus: %w", err)
	}
	return newBucket(setting, corpus)
}
