package store

import (
	"encoding/json"
	"regexp"

	"github.com/fetchmill/fetchmill/internal/jobs"
)

// key is a uuid column: a URL's hash, or the id of a call.
type key = [16]byte

// urlKey is the Go twin of the SQL function url_key.
func urlKey(u jobs.URL) key {
	hash := jobs.HashOf([]byte(u))
	return key(hash[:len(key{})])
}

// column turns rows into one array parameter.
func column[Row, Value any](rows []Row, get func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = get(row)
	}
	return values
}

// orNull makes NULL of a zero value.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// backslashOrNUL matches an escaped backslash too, so that the text \\u0000 is left alone.
var backslashOrNUL = regexp.MustCompile(`\\(?:\\|u0000)`)

// jsonb encodes a value of ours for a jsonb parameter, which takes no NUL.
func jsonb(value any) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // our types all encode
	}
	return backslashOrNUL.ReplaceAllFunc(encoded, func(escape []byte) []byte {
		if len(escape) == len(`\\`) {
			return escape
		}
		return nil
	})
}
