// Package natsconf holds the settings of the NATS server and its streams,
// shared by compose.yaml and local mode.
package natsconf

import _ "embed"

// Server is the text of server.conf.
//
//go:embed server.conf
var Server string
