package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/fetchmill/fetchmill/jobs"
)

// maxJSONFile is above the most that valid steps take.
const maxJSONFile = 4 << 20

type steeringFlags struct {
	Steps      string          `placeholder:"FILE" help:"JSON array of what to do on each page before it is read: wait, click, write, press or scroll. Only for the origins of the URLs that are given with it. Implies --render always."`
	Screenshot jobs.Screenshot `placeholder:"viewport|page" help:"Keep a PNG of the window, or of the whole page. Implies --render always."`
}

func (f steeringFlags) read() (jobs.Steering, error) {
	options := jobs.Steering{Screenshot: f.Screenshot}
	if f.Steps == "" {
		return options, nil
	}
	err := readJSONFile("steps", f.Steps, `an array such as [{"type": "click", "selector": "#more"}]`, &options.Steps)
	return options, err
}

// readJSONFile decodes the file that a flag names, in UTF-8 or with a byte order mark. Its errors repeat no value, which may be a secret.
func readJSONFile[Value any](flag, path, expected string, value *Value) error {
	if len(path) > 0 && (path[0] == '[' || path[0] == '{') {
		return wrongUsage("--%s takes the name of a file, which holds %s", flag, expected)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxJSONFile+1))
	if err != nil {
		return fmt.Errorf("--%s: %w", flag, err)
	}
	if len(text) > maxJSONFile {
		return wrongUsage("--%s %s: the file is over %d MiB", flag, path, maxJSONFile>>20)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return wrongUsage("--%s %s: line %d is not valid JSON; the file must hold %s", flag, path, line, expected)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(value)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return wrongUsage("--%s %s: the file must hold %s", flag, path, expected)
		}
		return wrongUsage("--%s %s: %q has the wrong type of value", flag, path, mismatch.Field)
	}
	if err != nil {
		return wrongUsage("--%s %s: %w; the file must hold %s", flag, path, err, expected)
	}
	return nil
}
