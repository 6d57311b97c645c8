package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/internal/extract/dom"
)

// attachShadow makes a template that is a shadow root an ordinary element, and moves the
// children that follow it into its slots. It reports whether the template was one.
func attachShadow(template *html.Node) bool {
	if dom.Attr(template, "shadowrootmode") == "" && dom.Attr(template, "shadowroot") == "" {
		return false
	}
	template.DataAtom, template.Data = 0, "shadow-root"
	slots := make(map[string]*html.Node)
	findSlots(template, slots)
	filled := make(map[*html.Node]bool)
	for c := template.NextSibling; c != nil && len(slots) > 0; {
		next := c.NextSibling
		if slot := slots[dom.Attr(c, "slot")]; slot != nil && (filled[slot] || c.Type == html.ElementNode || dom.Collapse(c.Data) != "") {
			for !filled[slot] && slot.FirstChild != nil {
				slot.RemoveChild(slot.FirstChild)
			}
			filled[slot] = true
			c.Parent.RemoveChild(c)
			slot.AppendChild(c)
		}
		c = next
	}
	// A filled slot must not take the children of a host that is moved into it.
	for slot := range filled {
		slot.DataAtom, slot.Data = 0, "filled-slot"
		slot.Attr = slices.DeleteFunc(slot.Attr, func(a html.Attribute) bool { return a.Key == "name" })
	}
	return true
}

// findSlots notes the first slot of each name, passing over those of inner shadow roots.
func findSlots(n *html.Node, slots map[string]*html.Node) {
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Slot {
			if name := dom.Attr(c, "name"); slots[name] == nil {
				slots[name] = c
			}
		} else if c.DataAtom != atom.Template {
			findSlots(c, slots)
		}
	}
}
