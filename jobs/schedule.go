package jobs

import (
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const (
	minEvery     = time.Second
	maxEvery     = 10 * 365 * 24 * time.Hour
	secretPrefix = "whsec_"
	// Standard Webhooks asks for keys of 24 bytes or more.
	minSecret, maxSecret = 24, 1024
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
		if key, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(key) < minSecret || len(key) > maxSecret {
			return c, BadOption("webhook-secret",
				`must be whsec_ and then a key of 24 to 1,024 bytes in base64; make one with: echo "whsec_$(openssl rand -base64 32)"`)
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

// WebhookRefusal is a receiver's answer with a status of 400 or more.
type WebhookRefusal struct {
	Status int
	// RetryAfter is zero unless the receiver has asked for a wait.
	RetryAfter time.Duration
}

// Gone reports whether the receiver wants no more messages.
func (r WebhookRefusal) Gone() bool { return r.Status == http.StatusGone }

func (r WebhookRefusal) Error() string { return "status " + strconv.Itoa(r.Status) }
