package jobs

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/net/http/httpguts"
)

// ByteSize is a size that users write as 500000, 500kB or 10MiB.
type ByteSize int64

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *ByteSize) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n > 1<<62 {
		return fmt.Errorf("%q is not a size such as 500000 or 10MiB", text)
	}
	*s = ByteSize(n)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (s ByteSize) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(s), 10), nil }

// Viewport is the size of the browser's window, written as 1280x800.
type Viewport struct{ Width, Height int }

const maxViewportSide = 8192

func (v Viewport) valid() bool {
	return min(v.Width, v.Height) >= 1 && max(v.Width, v.Height) <= maxViewportSide
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Viewport) UnmarshalText(text []byte) error {
	width, height, _ := strings.Cut(strings.ToLower(string(text)), "x")
	v.Width, _ = strconv.Atoi(strings.TrimSpace(width))
	v.Height, _ = strconv.Atoi(strings.TrimSpace(height))
	if !v.valid() {
		return fmt.Errorf("%q is not a size such as 1280x800, with sides up to %d", text, maxViewportSide)
	}
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (v Viewport) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%dx%d", v.Width, v.Height), nil
}

// CIDR is an address range. A bare address stands for itself alone.
type CIDR struct{ netip.Prefix }

// UnmarshalText implements encoding.TextUnmarshaler.
func (c *CIDR) UnmarshalText(text []byte) error {
	s := strings.TrimSpace(string(text))
	if addr, err := netip.ParseAddr(s); err == nil {
		c.Prefix = netip.PrefixFrom(addr, addr.BitLen())
		return nil
	}
	prefix, err := netip.ParsePrefix(s)
	if err != nil {
		return fmt.Errorf("%q is not an address range such as 10.0.0.0/8", s)
	}
	c.Prefix = prefix.Masked()
	return nil
}

// Port is a TCP port, or AnyPort.
type Port uint16

// AnyPort is written as "any".
const AnyPort Port = 0

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Port) UnmarshalText(text []byte) error {
	s := strings.TrimSpace(string(text))
	if strings.EqualFold(s, "any") {
		*p = AnyPort
		return nil
	}
	n, err := strconv.ParseUint(s, 10, 16)
	if err != nil || n == 0 {
		return fmt.Errorf("%q is neither a port nor \"any\"", s)
	}
	*p = Port(n)
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (p Port) MarshalText() ([]byte, error) {
	if p == AnyPort {
		return []byte("any"), nil
	}
	return strconv.AppendUint(nil, uint64(p), 10), nil
}

// HostPort is a host in WHATWG form with its port, such as localhost:3000 or [::1]:80.
type HostPort string

// UnmarshalText implements encoding.TextUnmarshaler.
func (h *HostPort) UnmarshalText(text []byte) error {
	s := strings.TrimSpace(string(text))
	_, port, splitErr := net.SplitHostPort(s)
	u, failure := ParseURL("http://" + s)
	if splitErr != nil || port == "" || failure != nil {
		return fmt.Errorf("%q is not a host and port such as localhost:3000", s)
	}
	*h = u.HostPort()
	return nil
}

// Header is a request header written as "Name: value". It prints without its value, which is often a secret.
type Header string

// Split returns the header's name and value.
func (h Header) Split() (name, value string) {
	name, value, _ = strings.Cut(string(h), ":")
	return strings.TrimSpace(name), strings.TrimSpace(value)
}

func (h Header) String() string {
	name, _ := h.Split()
	return name + ": [hidden]"
}

func (h Header) check() error {
	name, value := h.Split()
	if !strings.Contains(string(h), ":") || !httpguts.ValidHeaderFieldName(name) {
		return BadOption("header", "takes 'Name: value'")
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return BadOption("header", "%s has a control character in its value", name)
	}
	return nil
}
