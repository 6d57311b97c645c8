package mcptools

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fetchmill/fetchmill/jobs"
)

// param is one argument of a tool: how it is described, and how it is read.
type param struct {
	name       string
	schema     schema
	isRequired bool
	// set gets a value that is neither null nor blank. Its error goes on from the name.
	set func(value json.RawMessage) error
}

const (
	// unset is the value of a number that has no default and was not given.
	unset = -1
	// largest is the last integer that JSON carries exactly.
	largest = 1<<53 - 1
	// longestText bounds an argument that is no URL, in bytes.
	longestText = 2000
)

// bind is as lenient as models need: null or a blank string means the default,
// a number or a boolean may be quoted, and unknown arguments are ignored.
func bind(params []param, arguments json.RawMessage) *jobs.Failure {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return invalid("the arguments must be a JSON object")
	}
	for _, p := range params {
		value := given[p.name]
		if unquote(value) != "" {
			if err := p.set(value); err != nil {
				return invalid("%s %v", p.name, err)
			}
		} else if p.isRequired {
			return invalid("%s is required", p.name)
		}
	}
	return nil
}

func invalid(format string, args ...any) *jobs.Failure {
	return jobs.Fail(jobs.InvalidArgument, format, args...)
}

// unquote returns a string's trimmed content, nothing for null, and any other value as it is written.
func unquote(value json.RawMessage) string {
	var s string
	if json.Unmarshal(value, &s) != nil {
		return string(value)
	}
	return strings.TrimSpace(s)
}

func (p param) required() param {
	p.isRequired = true
	return p
}

func stringOf(value json.RawMessage, most int) (string, error) {
	switch s := unquote(value); {
	case value[0] != '"':
		return "", errors.New("must be a string")
	case len(s) > most:
		return "", fmt.Errorf("must be at most %d bytes long", most)
	default:
		return s, nil
	}
}

func text(name string, to *string, description string) param {
	return param{name: name, schema: schema{Type: "string", Description: description}, set: func(value json.RawMessage) error {
		s, err := stringOf(value, longestText)
		*to = jobs.CleanText(s)
		return err
	}}
}

// address leaves all judgement of a URL to its job.
func address(name string, to *string, description string) param {
	p := text(name, to, description)
	p.set = func(value json.RawMessage) (err error) {
		*to, err = stringOf(value, 2*jobs.MaxURLLength)
		return err
	}
	return p
}

// texts also takes one string for a list of one, and a list that is quoted as a whole.
func texts(name string, to *[]string, description string) param {
	described := schema{Type: "array", Items: &schema{Type: "string"}, Description: description}
	return param{name: name, schema: described, set: func(value json.RawMessage) error {
		if json.Unmarshal([]byte(unquote(value)), to) == nil {
			return nil
		}
		if value[0] != '"' {
			return errors.New("must be a list of strings")
		}
		*to = []string{unquote(value)}
		return nil
	}}
}

// choice defaults to the first of its values.
func choice[T ~string](name string, to *T, description string, values ...T) param {
	*to = values[0]
	described := schema{Type: "string", Description: description, Default: json.RawMessage(encode(*to))}
	for _, v := range values {
		described.Enum = append(described.Enum, string(v))
	}
	return param{name: name, schema: described, set: func(value json.RawMessage) error {
		if *to = T(strings.ToLower(unquote(value))); !slices.Contains(values, *to) {
			return fmt.Errorf("must be one of %s", strings.Join(described.Enum, ", "))
		}
		return nil
	}}
}

func flag(name string, to *bool, byDefault bool, description string) param {
	*to = byDefault
	described := schema{Type: "boolean", Description: description}
	if byDefault {
		described.Default = json.RawMessage("true")
	}
	return param{name: name, schema: described, set: func(value json.RawMessage) (err error) {
		if *to, err = strconv.ParseBool(unquote(value)); err != nil {
			return errors.New("must be true or false")
		}
		return nil
	}}
}

// span is what a number may be. A most of zero is no bound.
type span struct{ byDefault, least, most int64 }

func number(name string, to *int64, allowed span, description string) param {
	*to = allowed.byDefault
	described := schema{Type: "integer", Description: description}
	if *to != unset {
		described.Default = strconv.AppendInt(nil, *to, 10)
	}
	return param{name: name, schema: described, set: func(value json.RawMessage) error {
		n, err := strconv.ParseFloat(unquote(value), 64)
		switch {
		case err != nil || n != math.Trunc(n) || math.IsInf(n, 0):
			return errors.New("must be a whole number")
		case n < float64(allowed.least):
			return fmt.Errorf("must be at least %d", allowed.least)
		case allowed.most > 0 && n > float64(allowed.most):
			return fmt.Errorf("must be at most %d", allowed.most)
		}
		*to = int64(min(n, largest))
		return nil
	}}
}

// viewport also takes an object with a width and a height, as browser libraries do.
func viewport(name string, to *jobs.Viewport, description string) param {
	return param{name: name, schema: schema{Type: "string", Description: description}, set: func(value json.RawMessage) error {
		written := unquote(value)
		var sides struct{ Width, Height int }
		if json.Unmarshal([]byte(written), &sides) == nil {
			written = fmt.Sprintf("%dx%d", sides.Width, sides.Height)
		}
		return to.UnmarshalText([]byte(clip(written, 40)))
	}}
}

// maxAge is the argument that every tool has that fetches, in seconds.
type maxAge int64

func (a *maxAge) param() param {
	return number("max_age_s", (*int64)(a), span{byDefault: unset}, "Reuse a copy this fresh; 0 refetches")
}

// applyTo returns the server's options with the caller's max age, if there is one.
func (a maxAge) applyTo(options jobs.Options) jobs.Options {
	const century = 100 * 365 * 24 * 3600
	if a != unset {
		options.MaxAge = time.Duration(min(a, century)) * time.Second
	}
	return options
}

// argumentError words an invalid option as the argument that set it, since the server's own options have passed their check.
func argumentError(bad *jobs.OptionError) *jobs.Failure {
	return invalid("%s %s", strings.ReplaceAll(bad.Option, "-", "_"), bad.Problem)
}
