package jobs

import (
	"encoding/base64"
	"strings"
	"time"
)

const (
	minEvery     = time.Second
	maxEvery     = 10 * 365 * 24 * time.Hour
	secretPrefix = "whsec_"
	maxSecret    = 1024
)

// ScheduleChange alters what follows each run of a batch. What is nil or empty stays as the batch has it.
// It is no part of Options, so that the secret is never read back with them.
type ScheduleChange struct {
	// Every of 0 ends the schedule.
	Every *time.Duration
	// Webhook of "" removes the webhook, with its secret.
	Webhook *string
	Secret  string
}

// Normalized returns the change as it is stored, or an OptionError. No error repeats the secret, or the URL, which may hold a token.
func (c ScheduleChange) Normalized() (ScheduleChange, error) {
	if c.Every != nil && *c.Every != 0 && (*c.Every < minEvery || *c.Every > maxEvery) {
		return c, BadOption("every", "must be 0, or from 1s to 3650d")
	}
	if c.Webhook != nil && *c.Webhook != "" {
		u, failure := ParseURL(*c.Webhook)
		if failure != nil {
			return c, BadOption("webhook", "takes an http or https URL with no user name or password, such as https://example.org/hook")
		}
		c.Webhook = new(string(u))
	}
	if c.Secret = strings.TrimSpace(c.Secret); c.Secret != "" {
		encoded, prefixed := strings.CutPrefix(c.Secret, secretPrefix)
		if key, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(key) == 0 || len(key) > maxSecret {
			return c, BadOption("webhook-secret", `must be whsec_ and then a key of up to 1 KiB in base64; make one with: echo "whsec_$(openssl rand -base64 32)"`)
		}
	}
	return c, nil
}

// Ends reports whether it ends the schedule, or else leaves that and ends the webhook.
func (c ScheduleChange) Ends() bool {
	if c.Every != nil {
		return *c.Every == 0
	}
	return c.Webhook != nil && *c.Webhook == ""
}
