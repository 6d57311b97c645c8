package jobs

import "fmt"

// OptionError says that a value which a user gave is invalid. Each face spells the name in its own way, before the problem.
type OptionError struct {
	// Option is the name in lower case with hyphens, such as max-bytes.
	Option string
	// Problem continues a sentence that begins with the name, such as "must not be negative".
	Problem string
}

// BadOption returns an OptionError.
func BadOption(option, format string, args ...any) error {
	return &OptionError{Option: option, Problem: fmt.Sprintf(format, args...)}
}

func (e *OptionError) Error() string { return e.Option + " " + e.Problem }

// BatchError names the batch that an error is about, so that each face can add its own advice.
type BatchError struct {
	Batch string
	// Err continues a sentence that begins with the batch, such as "not found".
	Err error
}

func (e *BatchError) Error() string { return fmt.Sprintf("batch %q %v", e.Batch, e.Err) }

func (e *BatchError) Unwrap() error { return e.Err }
