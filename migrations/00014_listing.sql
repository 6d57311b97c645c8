-- The jobs that someone looks for among a million. A job that is simply done has no entry.

-- +goose Up

CALL fetchmill.add_index('job_notable', 'fetchmill.job', $$(batch_id, key)
    WHERE state = 'failed' OR error <> '' OR tier = 'browser' OR change IN ('changed', 'gone') OR partial_reason <> ''$$);
