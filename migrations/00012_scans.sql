-- Jobs whose PDF waits for OCR have a lane, and slots in a worker, of their own.

-- +goose Up
ALTER TYPE fetchmill.class ADD VALUE 'scan' BEFORE 'plain';
