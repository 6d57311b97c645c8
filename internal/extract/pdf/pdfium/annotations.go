package pdfium

import (
	"cmp"
	"strings"

	"github.com/fetchmill/fetchmill/internal/extract/pdf/layout"
)

// The subtypes of annotations, and the flags of those that are not shown.
const (
	annotLink, annotFreeText, annotStrikeOut, annotPopup, annotAttachment, annotWidget = 2, 3, 12, 16, 17, 20
	flagsUnseen                                                                        = 1<<1 | 1<<5
)

// The types of a form's fields, and the flag of a password.
const (
	fieldCheckBox, fieldRadioButton, fieldComboBox, fieldListBox, fieldText = 2, 3, 4, 5, 6
	flagPassword                                                            = 1 << 13
)

const (
	// maxAnnotations bounds those of one page, and maxOptions the entries of one list.
	maxAnnotations, maxOptions = 5000, 5000
	formTypeDynamic            = 2
)

// Annotations are what lies over a page.
type Annotations struct {
	Entries []layout.Entry
	strikes []layout.Box
}

// Annotations returns the values of the page's fields, and its notes.
func (p *Page) Annotations() (found Annotations) {
	for i := range min(p.count("FPDFPage_GetAnnotCount", p.handle), maxAnnotations) {
		annotation := p.call("FPDFPage_GetAnnot", p.handle, i)
		kind := p.number("FPDFAnnot_GetSubtype", annotation)
		if kind != annotLink && kind != annotPopup && p.call("FPDFAnnot_GetFlags", annotation)&flagsUnseen == 0 {
			p.addAnnotation(&found, annotation, kind)
		}
		p.call("FPDFPage_CloseAnnot", annotation)
	}
	return found
}

func (p *Page) addAnnotation(found *Annotations, annotation uint64, kind int) {
	p.call("FPDFAnnot_GetRect", annotation, p.scratch)
	entry := layout.Entry{Box: p.rectangle()}
	switch kind {
	case annotWidget:
		form := p.fields()
		entry.Text = p.value(form, annotation)
		entry.Name = cmp.Or(p.wideString("FPDFAnnot_GetFormFieldAlternateName", form, annotation),
			p.wideString("FPDFAnnot_GetFormFieldName", form, annotation))
	case annotAttachment:
		p.document.hasAttachments = true
	case annotStrikeOut:
		found.strikes = append(found.strikes, p.strikes(annotation)...)
		fallthrough
	default:
		entry.Text = p.longString("FPDFAnnot_GetStringValue", annotation, p.argument("Contents"))
		entry.IsComment = kind != annotFreeText
	}
	if strings.TrimSpace(entry.Text) != "" {
		found.Entries = append(found.Entries, entry)
	}
}

// strikes returns a rule for each line that an annotation strikes out.
func (p *Page) strikes(annotation uint64) (rules []layout.Box) {
	for i := range min(p.count("FPDFAnnot_CountAttachmentPoints", annotation), maxLinks) {
		p.call("FPDFAnnot_GetAttachmentPoints", annotation, i, p.scratch)
		line := p.quadrilateral()
		line.Top += 0.52 * line.Height()
		line.Bottom = line.Top
		rules = append(rules, line)
	}
	return rules
}

// fields returns the file's form, which then knows this page's fields too, even if the file does not list them.
func (p *Page) fields() uint64 {
	form := p.document.fields()
	if !p.inForm {
		p.inForm = true
		p.call("FORM_OnAfterLoadPage", p.handle, form)
	}
	return form
}

// value returns what a field shows.
func (p *Page) value(form, widget uint64) string {
	switch p.number("FPDFAnnot_GetFormFieldType", form, widget) {
	case fieldCheckBox, fieldRadioButton:
		if p.call("FPDFAnnot_IsChecked", form, widget) != 0 {
			return "☒"
		}
		return "☐"
	case fieldComboBox, fieldListBox:
		var chosen []string
		for i := range min(p.count("FPDFAnnot_GetOptionCount", form, widget), maxOptions) {
			if p.call("FPDFAnnot_IsOptionSelected", form, widget, i) != 0 {
				chosen = append(chosen, p.wideString("FPDFAnnot_GetOptionLabel", form, widget, i))
			}
		}
		return cmp.Or(strings.Join(chosen, ", "), p.longString("FPDFAnnot_GetFormFieldValue", form, widget))
	case fieldText:
		if p.call("FPDFAnnot_GetFormFieldFlags", form, widget)&flagPassword == 0 {
			return p.longString("FPDFAnnot_GetFormFieldValue", form, widget)
		}
	}
	return ""
}

// fields returns the handle of the file's form. With no callbacks, it runs no script.
func (d *Document) fields() uint64 {
	const infoSize, version = 512, 1
	if d.formInfo == 0 {
		if d.formInfo = d.allocate(infoSize); d.formInfo == 0 {
			return 0
		}
		clear(d.memory[d.formInfo:][:infoSize])
		d.memory[d.formInfo] = version
		d.form = d.call("FPDFDOC_InitFormFillEnvironment", d.handle, d.formInfo)
	}
	return d.form
}

// IsDynamicForm reports whether the file is an XFA form, whose pages a script draws.
func (d *Document) IsDynamicForm() bool {
	return d.number("FPDF_GetFormType", d.handle) == formTypeDynamic
}

// HasAttachments reports whether other files are embedded in this one, or in the pages that were read. A printer's settings do not count.
func (d *Document) HasAttachments() bool {
	for i := range min(d.count("FPDFDoc_GetAttachmentCount", d.handle), maxAnnotations) {
		if !strings.HasSuffix(d.wideString("FPDFAttachment_GetName", d.call("FPDFDoc_GetAttachment", d.handle, i)), ".joboptions") {
			return true
		}
	}
	return d.hasAttachments
}
