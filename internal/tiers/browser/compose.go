package browser

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/fetchmill/fetchmill/jobs"
)

// frameMark is the attribute that gives a frame's element the id of its frame.
const frameMark = "data-fetchmill-frame"

// blockMark is the attribute of a shadow host that is laid out as a block.
const blockMark = "data-fetchmill-block"

// compose writes shadow DOM and frames where a person sees them. It takes each frame out of frames as it uses it.
func compose(page string, frames map[string]snapshot) []byte {
	if len(frames) == 0 && !strings.Contains(page, "shadowrootmode") {
		return []byte(page)
	}
	root := flatten(page, frames, "")
	var out bytes.Buffer
	if root == nil || html.Render(&out, root) != nil {
		return []byte(page) // nested too deep for this parser; extraction has its own way with that
	}
	return out.Bytes()
}

// flatten resolves the links against base, unless that is empty.
func flatten(page string, frames map[string]snapshot, base jobs.URL) *html.Node {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil
	}
	// Backward order has inner hosts first, so a slot that is passed on to one is filled in its new place.
	for _, n := range slices.Backward(slices.Collect(root.Descendants())) {
		if n.Type != html.ElementNode {
			continue
		}
		if base != "" {
			resolveLinks(n, base)
		}
		if shadow := shadowRootOf(n); shadow != nil {
			distribute(n, shadow)
			keepBlock(n)
		}
		if id := attribute(n, frameMark); id != "" {
			inline(n, id, frames)
		}
	}
	return root
}

func shadowRootOf(host *html.Node) *html.Node {
	if first := host.FirstChild; first != nil && first.DataAtom == atom.Template && attribute(first, "shadowrootmode") != "" {
		return first
	}
	return nil
}

// distribute gives host the children of its shadow root, with its own children in their slots.
func distribute(host, shadow *html.Node) {
	host.RemoveChild(shadow)
	assigned := map[string][]*html.Node{}
	for _, child := range takeChildren(host) {
		name := attribute(child, "slot")
		assigned[name] = append(assigned[name], child)
	}
	slots := slices.DeleteFunc(slices.Collect(shadow.Descendants()), func(n *html.Node) bool {
		return n.Type != html.ElementNode || n.DataAtom != atom.Slot
	})
	for _, slot := range slots {
		if name := attribute(slot, "name"); len(assigned[name]) > 0 {
			takeChildren(slot) // its fallback
			adopt(slot, assigned[name])
			delete(assigned, name)
		}
	}
	for _, slot := range slots {
		if parent := slot.Parent; parent != nil { // or it was another's fallback
			for _, n := range takeChildren(slot) {
				parent.InsertBefore(n, slot)
			}
			parent.RemoveChild(slot)
		}
	}
	adopt(host, takeChildren(shadow))
}

// keepBlock puts a div in a marked host, since nothing else would tell a reader of the HTML that it is no part of a line.
func keepBlock(host *html.Node) {
	isMark := func(a html.Attribute) bool { return a.Key == blockMark }
	if !slices.ContainsFunc(host.Attr, isMark) {
		return
	}
	host.Attr = slices.DeleteFunc(host.Attr, isMark)
	block := &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div"}
	adopt(block, takeChildren(host))
	host.AppendChild(block)
}

// inline turns a frame's element into a div that holds the frame's body.
func inline(element *html.Node, id string, frames map[string]snapshot) {
	frame := frames[id]
	delete(frames, id)
	element.Attr = slices.DeleteFunc(element.Attr, func(a html.Attribute) bool { return a.Key == frameMark })
	if frame.html == "" {
		return
	}
	base, _ := jobs.URL("").Resolve(frame.Base)
	root := flatten(frame.html, frames, base)
	if root == nil {
		return
	}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Body {
			takeChildren(element)
			adopt(element, takeChildren(n))
			rename(element, atom.Div)
			leaveFrameset(element)
			return
		}
	}
}

// leaveFrameset makes a body of the framesets round n, since a parser drops all else from one.
func leaveFrameset(n *html.Node) {
	for outer := range n.Ancestors() {
		if outer.DataAtom == atom.Frameset && outer.Parent.DataAtom == atom.Html {
			rename(outer, atom.Body)
		} else if outer.DataAtom == atom.Frameset {
			rename(outer, atom.Div)
		}
	}
}

// rename keeps the attributes by which a selector or the extractor knows an element.
func rename(n *html.Node, to atom.Atom) {
	n.DataAtom, n.Data = to, to.String()
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key != "id" && a.Key != "class" && a.Key != "slot" })
}

func resolveLinks(n *html.Node, base jobs.URL) {
	for i, a := range n.Attr {
		if a.Key != "href" && a.Key != "src" {
			continue
		}
		ref, fragment, hasFragment := strings.Cut(a.Val, "#")
		if resolved, failure := base.Resolve(ref); failure == nil {
			n.Attr[i].Val = string(resolved)
			if hasFragment {
				n.Attr[i].Val += "#" + fragment
			}
		}
	}
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}

func takeChildren(parent *html.Node) []*html.Node {
	children := slices.Collect(parent.ChildNodes())
	for _, child := range children {
		parent.RemoveChild(child)
	}
	return children
}

func adopt(parent *html.Node, children []*html.Node) {
	for _, child := range children {
		parent.AppendChild(child)
	}
}
