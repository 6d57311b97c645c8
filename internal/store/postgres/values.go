package postgres

import (
	"encoding/json"
	"regexp"

	"github.com/fetchmill/fetchmill/jobs"
)

// Key is a uuid column: a URL's hash, or the id of a call.
type Key = [16]byte

// URLKey computes what the SQL function url_key does.
func URLKey(u jobs.URL) Key {
	hash := jobs.HashOf([]byte(u))
	return Key(hash[:len(Key{})])
}

// Column turns rows into one array parameter.
func Column[Row, Value any](rows []Row, get func(Row) Value) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = get(row)
	}
	return values
}

// OrNull makes NULL of a zero value.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// backslashOrNUL matches an escaped backslash too, so that the text \\u0000 is left alone.
var backslashOrNUL = regexp.MustCompile(`\\(?:\\|u0000)`)

// JSONB encodes a value of ours for a jsonb parameter, which takes no NUL.
func JSONB(value any) json.RawMessage {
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
