#!/usr/bin/env bash
# make run: crawls $URLS (URLs or a file) or else the demo site, and prints the rows.
# Its arguments go to enqueue.
set -euf

batch=run-$(date +%Y%m%d-%H%M%S)-$$
enqueue=(bin/fetchmill enqueue --batch "$batch" "$@")

if [ -z "${URLS:-}" ]; then
  go build -o bin/demo ./demo
  bin/demo "${enqueue[@]}"
elif [ -e "$URLS" ]; then
  "${enqueue[@]}" "$URLS"
else
  # shellcheck disable=SC2086 # one argument for each URL
  "${enqueue[@]}" $URLS
fi

echo
bin/fetchmill sql "
  SELECT j.url, coalesce(j.error, p.tier) AS result, p.title, length(p.markdown) AS chars, left(p.sha256, 12) AS sha256
  FROM jobs j LEFT JOIN pages p ON p.url = j.url AND j.state = 'done'
  WHERE j.batch = '$batch' ORDER BY j.id LIMIT 50"
