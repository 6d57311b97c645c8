package cli

import (
	"errors"
	"fmt"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
)

// exitError ends the program with a code of its own.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func wrongUsage(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), exitUsage}
}

// explain words an error of the client for a user of the command line: it names flags, and the command that helps.
func (a *app) explain(err error) error {
	if bad, ok := errors.AsType[*fetchmill.OptionError](err); ok {
		return wrongUsage("--%s %s", bad.Option, bad.Problem)
	}
	batch, aboutBatch := errors.AsType[*fetchmill.BatchError](err)
	switch {
	case errors.Is(err, fetchmill.ErrLongQuery):
		return wrongUsage("%w", err)
	case errors.Is(err, operator.ErrBadCondition):
		return fmt.Errorf("--where takes a condition on the columns of pages, and meta; %w", err)
	case !aboutBatch:
		return err
	case errors.Is(err, fetchmill.ErrNotFound):
		return fmt.Errorf("%w; `fetchmill status` lists the batches", err)
	case errors.Is(err, fetchmill.ErrCancelled):
		return fmt.Errorf("%w; first run: %s", err, a.command("resume", batch.Batch))
	case errors.Is(err, operator.ErrHasWork):
		return fmt.Errorf("%w; let a worker end it, or first run: %s", err, a.command("cancel", batch.Batch))
	case errors.Is(err, operator.ErrPermanent):
		return fmt.Errorf("%w; --older-than drops its old ones", err)
	default:
		return err
	}
}
