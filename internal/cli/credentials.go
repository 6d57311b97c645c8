package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/fetchmill/fetchmill"
	"github.com/fetchmill/fetchmill/internal/operator"
	"github.com/fetchmill/fetchmill/jobs"
)

type signingInFlags struct {
	Cookies    string `placeholder:"FILE" help:"Cookies to sign in with: a Netscape cookie file, or Playwright's storage state. The batch keeps those that the site sets."`
	SignIn     string `placeholder:"FILE" help:"JSON with the url of a sign-in form and the steps that fill it in. The browser runs it for the batch's cookies, and again when the session ends."`
	SignedInIf string `placeholder:"CSS" help:"What a page has only while the session holds (default: a sign-out link, where the site showed one)."`
}

func (f signingInFlags) read() (options jobs.SigningIn, err error) {
	options.SignedInIf = f.SignedInIf
	if f.Cookies != "" {
		if options.Cookies, err = readCookies(f.Cookies); err != nil {
			return options, err
		}
	}
	if f.SignIn != "" {
		options.SignIn, err = readSignIn(f.SignIn)
	}
	return options, err
}

func readCookies(path string) ([]jobs.Cookie, error) {
	file, err := os.Open(path)
	if err != nil && strings.Contains(path, "=") { // which may be a secret, and so is not repeated
		return nil, wrongUsage("--cookies takes the name of a file; for the cookies themselves, use --header 'Cookie: …'")
	}
	if err != nil {
		return nil, fmt.Errorf("--cookies: %w", err)
	}
	defer file.Close()
	cookies, err := fetchmill.ReadCookies(file)
	if err != nil {
		return nil, wrongUsage("--cookies %s: %w", path, err)
	}
	return cookies, nil
}

// variableInText leaves alone the other dollar signs that a password may have.
var variableInText = regexp.MustCompile(`\$\{\w+\}`)

// readSignIn puts the value of the variable NAME in the place of each ${NAME} that a step writes.
func readSignIn(path string) (*jobs.SignIn, error) {
	var form jobs.SignIn
	if err := readJSONFile("sign-in", path, `an object such as {"url": "https://example.org/login", "steps": […]}`, &form); err != nil {
		return nil, err
	}
	for i, step := range form.Steps {
		for _, variable := range variableInText.FindAllString(step.Text, -1) {
			if os.ExpandEnv(variable) == "" {
				return nil, wrongUsage("--sign-in %s: step %d writes %s, which is not set", path, i+1, variable)
			}
		}
		form.Steps[i].Text = variableInText.ReplaceAllStringFunc(step.Text, os.ExpandEnv)
	}
	return &form, nil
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
		"If it signs in with --header or --sign-in, give that anew. If the session does hold, name what shows it with --signed-in-if.",
		b.Stopped, a.command("enqueue", "--batch", b.Name, "--cookies", "FILE"))
}

// noteUnseenSession warns of cookies that may never have signed a batch in.
func (c *enqueueCommand) noteUnseenSession(ctx context.Context, cl *operator.Client, b fetchmill.Batch) error {
	if c.SigningIn.Cookies+c.SigningIn.SignIn == "" || b.State != fetchmill.BatchFinished || b.Done == 0 {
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
