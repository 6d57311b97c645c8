package office

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/fetchmill/fetchmill/jobs"
)

// A document is partial unless all its text was read or left out on purpose. This file lists what is left out; the rest need not be known.

// leftOutElements hold deleted text, and how characters are pronounced.
var leftOutElements = []string{"del", "moveFrom", "rt", "rPh"}

// leftOutParts are the kinds of relation that lead to no content.
var leftOutParts = strings.Fields(`
	image hdphoto audio video media thumbnail font model3d printerSettings vbaProject wordVbaData keyMapCustomizations attachedToolbars
	core-properties extended-properties custom-properties extendedProperties customProperties customXml customProperty origin extensibility
	theme themeOverride settings tableStyles presProps viewProps glossaryDocument slide slideLayout slideMaster notesMaster handoutMaster
	header footer comments threadedComment commentAuthors vmlDrawing legacyDocTextInfo
	diagramLayout diagramQuickStyle diagramColors diagramDrawing
	worksheet chartsheet dialogsheet xlMacrosheet xlIntlMacrosheet table pivotTable pivotCacheDefinition externalLink xmlMaps connections
	volatileDependencies sheetMetadata powerPivotData rdRichValue rdArray rdSupportingPropertyBag featurePropertyBag styles`)

func (a *archive) markUnread() { a.partial = jobs.PartialUnreadParts }

// leaveOut says that a part is not read on purpose.
func (a *archive) leaveOut(part string) { a.settled[partKey(part)] = true }

// leaveOut says that an element is not read on purpose.
func (e *element) leaveOut() {
	if e != nil {
		e.settled = true
	}
}

// checkRead looks, in an element of Office Open XML that has been read, for text that no rule has taken.
func (a *archive) checkRead(e *element) {
	switch {
	case e == nil || e.settled || slices.Contains(leftOutElements, e.name):
	case e.name == "t" && strings.TrimSpace(e.content()) != "":
		a.markUnread()
	default:
		for _, c := range e.children {
			a.checkRead(c)
		}
	}
}

// checkParts looks for text in the parts that were referred to and not read. One that is no XML is taken to have some.
func (a *archive) checkParts() {
	for _, r := range a.related {
		if a.partial != "" || a.settled[partKey(r.part)] || slices.Contains(leftOutParts, r.kind) || !a.has(r.part) {
			continue
		}
		a.leaveOut(r.part)
		if part, err := a.parts[partKey(r.part)].Open(); err != nil || holdsText(part) {
			a.markUnread()
		}
	}
}

func holdsText(part io.Reader) bool {
	const searched = 4 << 20
	limited := &io.LimitedReader{R: part, N: searched}
	for decoder := newDecoder(limited); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return !errors.Is(err, io.EOF) && limited.N > 0
		}
		if text, isText := token.(xml.CharData); isText && bytes.ContainsFunc(text, unicode.IsLetter) {
			return true
		}
	}
}
