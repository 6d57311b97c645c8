package jobs

// SignIn is how the browser signs a batch in: it opens URL and runs the steps. The texts that they write are secrets.
type SignIn struct {
	URL   string `json:"url"`
	Steps []Step `json:"steps"`
}

// Address returns the URL of a sign-in that has passed Options.Check.
func (s *SignIn) Address() URL {
	u, _ := ParseURL(s.URL)
	return u
}

func (s *SignIn) check() error {
	if s == nil {
		return nil
	}
	if _, failure := ParseURL(s.URL); failure != nil {
		return BadOption("sign-in", "needs the http or https address of the form as its url, with no password in it")
	}
	if len(s.Steps) == 0 {
		return BadOption("sign-in", "needs steps that fill in the form and send it")
	}
	return CheckSteps("sign-in", s.Steps)
}
