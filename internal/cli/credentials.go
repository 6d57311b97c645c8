package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/jobs"
	"github.com/fetchmill/fetchmill/internal/operator"
)

type signingInFlags struct {
	Cookies    string `placeholder:"FILE" help:"Cookies to sign in with: a Netscape cookie file, or Playwright's storage state. The batch keeps those that the site sets."`
	SignedInIf string `placeholder:"CSS" help:"What a page has only while the session holds (default: a sign-out link, where the site showed one)."`
}

func (f signingInFlags) read() (jobs.SigningIn, error) {
	options := jobs.SigningIn{SignedInIf: f.SignedInIf}
	if f.Cookies == "" {
		return options, nil
	}
	file, err := os.Open(f.Cookies)
	if err != nil {
		if strings.Contains(f.Cookies, "=") { // which may be a secret, and so is not repeated
			return options, wrongUsage("--cookies takes the name of a file; for the cookies themselves, use --header 'Cookie: …'")
		}
		return options, fmt.Errorf("--cookies: %w", err)
	}
	defer file.Close()
	if options.Cookies, err = fetchmill.ReadCookies(file); err != nil {
		return options, wrongUsage("--cookies %s: %w", f.Cookies, err)
	}
	return options, nil
}

// readHeaders returns those of --header @path.
func readHeaders(path string) (headers []jobs.Header, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--header: %w", err)
	}
	if _, err := fetchmill.ReadCookies(bytes.NewReader(text)); err == nil {
		return nil, wrongUsage("--header @%s: this is a cookie file; give it to enqueue as --cookies %[1]s", path)
	}
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\uFEFF")) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
			headers = append(headers, jobs.Header(line))
		}
	}
	if len(headers) == 0 {
		return nil, wrongUsage("--header @%s: the file holds no header", path)
	}
	return headers, nil
}

// explainStop says, after a batch's name, why its run was stopped or held, and how it goes on.
func (a *app) explainStop(b fetchmill.Batch) string {
	if b.Stopped == fetchmill.StopLossesHeld {
		return fmt.Sprintf("has held the loss of %s (%s): most of a site's pages are missing, or have turned into one text. "+
			"They stay as they were.\nOnce the site is well, refresh again. If the losses are real, apply them with: %s",
			count(b.Held, "page"), b.Stopped, a.command("enqueue", "--batch", b.Name, "--accept-losses"))
	}
	return fmt.Sprintf("was stopped as %s: its session has ended, and every stored page stays. Sign in again, and go on with: %s\n"+
		"If it signs in with --header, give that anew. If the session does hold, name what shows it with --signed-in-if.",
		b.Stopped, a.command("enqueue", "--batch", b.Name, "--cookies", "FILE"))
}

// noteUnseenSession warns of cookies that may never have signed a batch in.
func (c *enqueueCommand) noteUnseenSession(ctx context.Context, cl *operator.Client, b fetchmill.Batch) error {
	if c.SigningIn.Cookies == "" || b.State != fetchmill.BatchFinished || b.Done == 0 {
		return nil
	}
	identity, err := cl.Store.Frontier.Identify(ctx, b.Name)
	if err != nil {
		return err
	}
	shown, err := cl.Store.Frontier.HasShownSession(ctx, identity.ID)
	if err == nil && !shown {
		note("No page offered to sign out. Either the cookies sign nobody in, or an ended session may go unnoticed: " +
			"name what only signed-in pages have with --signed-in-if.")
	}
	return err
}
