package cli

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/fetchmill/fetchmill/internal/botauth"
)

// directoryLife is how long the headers that sign a directory hold.
const directoryLife = 365 * 24 * time.Hour

type signKeyCommand struct {
	File      string `arg:"" optional:"" default:"sign-key.pem" env:"FETCHMILL_SIGN_KEY" help:"The key's file (default: ${default}). One that exists is kept."`
	SignAgent string `placeholder:"URL" help:"Also print the headers with which this host is to serve the directory."`
}

func (*signKeyCommand) Help() string {
	return `Serve what it prints at /.well-known/http-message-signatures-directory.

Examples:

    fetchmill sign-key bot.pem --sign-agent https://bot.example.org > directory.json
    fetchmill worker --sign-key bot.pem --sign-agent https://bot.example.org`
}

func (c *signKeyCommand) Run() error {
	switch err := botauth.CreateKey(c.File); {
	case err == nil:
		note("Wrote a new key to %s. Keep it secret, and give it to each worker as --sign-key.", c.File)
	case !errors.Is(err, fs.ErrExist):
		return err
	}
	signer, err := botauth.NewSigner(c.File, c.SignAgent)
	if err != nil {
		return wrongUsage("%w", err)
	}
	directory, err := signer.Directory()
	if err != nil {
		return err
	}
	say("%s", directory)
	if c.SignAgent == "" {
		return nil
	}
	headers, err := signer.DirectoryHeaders(directoryLife)
	if err != nil {
		return err
	}
	note("Serve that with these headers, which hold for a year:")
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		note("%s: %s", name, headers.Get(name))
	}
	return nil
}
