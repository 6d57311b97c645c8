package corpus

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/fetchmill/fetchmill/internal/store/postgres"
)

// ErrNoScreenshot says that none was taken of a page, or that it was pruned. It is a postgres.ErrNotFound.
var ErrNoScreenshot = fmt.Errorf("screenshot %w", postgres.ErrNotFound)

// selectScreenshot takes a visit's own, or else the latest that a fetch without credentials took of the same content.
const selectScreenshot = `
	SELECT shot.screenshot_sha256
	FROM fetchmill.visit v
	JOIN fetchmill.visit shot ON shot.url_key = v.url_key AND (shot.id = v.id OR shot.version_id = v.version_id AND NOT shot.private)
	WHERE v.id = @visit AND shot.screenshot_sha256 IS NOT NULL AND (SELECT true FROM fetchmill.body WHERE sha256 = shot.screenshot_sha256)
	ORDER BY shot.id = v.id DESC, shot.fetched_at DESC LIMIT 1`

// Screenshot returns the PNG of the page that a visit found.
func (s *Corpus) Screenshot(ctx context.Context, visit VisitID) ([]byte, error) {
	var hash []byte
	err := s.db.Engine.QueryRow(ctx, selectScreenshot, pgx.NamedArgs{"visit": visit}).Scan(&hash)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrNoScreenshot
	} else if err != nil {
		return nil, err
	}
	return s.loadBody(ctx, hash)
}

// HasScreenshot reports whether Screenshot would find one.
func (s *Corpus) HasScreenshot(ctx context.Context, visit VisitID) (has bool, err error) {
	err = s.db.Engine.QueryRow(ctx, `SELECT EXISTS (`+selectScreenshot+`)`, pgx.NamedArgs{"visit": visit}).Scan(&has)
	return has, err
}
