-- A screenshot is a body, as the origin's bytes and the rendered HTML are.

-- +goose Up

ALTER TABLE fetchmill.visit ADD screenshot_sha256 bytea;

CALL fetchmill.add_index('visit_screenshot', 'fetchmill.visit', '(screenshot_sha256) WHERE screenshot_sha256 IS NOT NULL');
