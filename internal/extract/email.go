package extract

import (
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// revealEmail undoes Cloudflare's email obfuscation on one element, as the page's script would.
// It hits all that looks like an address, such as user@host in a command.
func revealEmail(n *html.Node) {
	for i, attr := range n.Attr {
		switch attr.Key {
		case "data-cfemail":
			if address := decodeEmail(attr.Val); address != "" {
				for n.FirstChild != nil {
					n.RemoveChild(n.FirstChild)
				}
				n.DataAtom, n.Data, n.Attr = atom.Span, "span", nil
				n.AppendChild(&html.Node{Type: html.TextNode, Data: address})
				return
			}
		case "href":
			if _, encoded, found := strings.Cut(attr.Val, "/cdn-cgi/l/email-protection#"); found {
				if address := decodeEmail(encoded); address != "" {
					n.Attr[i].Val = "mailto:" + address
				}
			}
		}
	}
}

// decodeEmail reads hexadecimal bytes, of which the first is XORed with each of the others. It returns "" if that gives no text.
func decodeEmail(encoded string) string {
	data, err := hex.DecodeString(encoded)
	if err != nil || len(data) < 2 {
		return ""
	}
	key, address := data[0], data[1:]
	for i := range address {
		address[i] ^= key
	}
	if !utf8.Valid(address) || strings.ContainsFunc(string(address), unicode.IsControl) {
		return ""
	}
	return string(address)
}
