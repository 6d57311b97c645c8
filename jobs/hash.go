package jobs

import (
	"crypto/sha256"
	"encoding/hex"
)

// Hash is a SHA-256 digest.
type Hash [sha256.Size]byte

// HashOf returns the digest of b.
func HashOf(b []byte) Hash { return sha256.Sum256(b) }

// String returns lowercase hex.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }
