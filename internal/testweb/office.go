package testweb

import (
	"archive/zip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Parts are the entries of a document's zip file, by name.
type Parts map[string]string

// With returns the parts with more added or replaced.
func (p Parts) With(more Parts) Parts {
	all := maps.Clone(p)
	maps.Copy(all, more)
	return all
}

// Zip returns the file.
func (p Parts) Zip() string {
	var file strings.Builder
	w := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		entry, _ := w.Create(name) // a Builder never fails
		_, _ = io.WriteString(entry, p[name])
	}
	_ = w.Close()
	return file.String()
}

const relationTypes = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

// Relations returns a .rels part. Each relation is "ID KIND TARGET".
func Relations(relations ...string) string {
	var part strings.Builder
	for _, relation := range relations {
		fields, mode := strings.Fields(relation), ""
		if strings.Contains(fields[2], ":") {
			mode = ` TargetMode="External"`
		}
		fmt.Fprintf(&part, `<Relationship Id="%s" Type="%s/%s" Target="%s"%s/>`, fields[0], relationTypes, fields[1], fields[2], mode)
	}
	return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` + part.String() + `</Relationships>`
}

const millMetadata = `<title>Mills</title><creator>The Miller</creator>`

func officeOpenXML(main, content string) Parts {
	return Parts{
		"[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`,
		"_rels/.rels":         Relations("main officeDocument " + main),
		"docProps/core.xml":   `<coreProperties>` + millMetadata + `<created>2024-03-05T11:00:00Z</created></coreProperties>`,
		main:                  content,
	}
}

// DOCX returns a Word file with the XML of its body. Like the other documents, it is "Mills" by The Miller, of 5 March 2024.
func DOCX(body string) Parts {
	return officeOpenXML("word/document.xml", `<document><body>`+body+`</body></document>`)
}

// PPTX returns a PowerPoint file with the XML of each slide's shapes. The slides' files are numbered backwards.
func PPTX(slides ...string) Parts {
	parts, list, relations := Parts{}, "", []string{}
	for i, shapes := range slides {
		name := fmt.Sprintf("slides/slide%d.xml", len(slides)-i)
		parts["ppt/"+name] = `<sld><cSld><spTree>` + shapes + `</spTree></cSld></sld>`
		list, relations = list+fmt.Sprintf(`<sldId id="%d" r:id="s%d"/>`, 256+i, i), append(relations, fmt.Sprintf("s%d slide %s", i, name))
	}
	parts["ppt/_rels/presentation.xml.rels"] = Relations(relations...)
	return parts.With(officeOpenXML("ppt/presentation.xml", `<presentation><sldIdLst>`+list+`</sldIdLst></presentation>`))
}

// XLSX returns an Excel file with the XML inside each worksheet. They are named Sheet1, Sheet2 and so on.
func XLSX(sheets ...string) Parts {
	const namespaces = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relationTypes + `"`
	parts, list, relations := Parts{}, "", []string{}
	for i, sheet := range sheets {
		name := fmt.Sprintf("worksheets/sheet%d.xml", i+1)
		parts["xl/"+name] = `<worksheet` + namespaces + `>` + sheet + `</worksheet>`
		list += fmt.Sprintf(`<sheet name="Sheet%d" sheetId="%[1]d" r:id="s%[1]d"/>`, i+1)
		relations = append(relations, fmt.Sprintf("s%d worksheet %s", i+1, name))
	}
	parts["xl/_rels/workbook.xml.rels"] = Relations(relations...)
	return parts.With(officeOpenXML("xl/workbook.xml", `<workbook`+namespaces+`><sheets>`+list+`</sheets></workbook>`))
}

// SheetData returns the XML of a worksheet's rows, whose cells are separated by "|". A cell that starts with "<" is XML.
func SheetData(rows ...string) string {
	var data strings.Builder
	for i, row := range rows {
		fmt.Fprintf(&data, `<row r="%d">`, i+1)
		for cell := range strings.SplitSeq(row, "|") {
			if !strings.HasPrefix(cell, "<") {
				cell = `<c t="inlineStr"><is><t>` + cell + `</t></is></c>`
			}
			data.WriteString(cell)
		}
		data.WriteString(`</row>`)
	}
	return `<sheetData>` + data.String() + `</sheetData>`
}

// ODF returns an OpenDocument file with the XML of its styles and its body. The kind is text, spreadsheet or presentation.
func ODF(kind, styles, body string) Parts {
	return Parts{
		"mimetype":    "application/vnd.oasis.opendocument." + kind,
		"meta.xml":    `<document-meta><meta>` + millMetadata + `<creation-date>2024-03-05T11:00:00</creation-date></meta></document-meta>`,
		"content.xml": fmt.Sprintf(`<document-content><automatic-styles>%s</automatic-styles><body><%s>%s</%[2]s></body></document-content>`, styles, kind, body),
	}
}

// EPUB returns a book with the XHTML inside each chapter's body. The chapters' files are numbered backwards.
func EPUB(chapters ...string) Parts {
	parts := Parts{"mimetype": "application/epub+zip", "META-INF/container.xml": `<container><rootfile full-path="book/book.opf"/></container>`}
	var manifest, spine string
	for i, chapter := range chapters {
		name := fmt.Sprintf("%d.xhtml", len(chapters)-i)
		parts["book/"+name] = `<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>` + chapter + `</body></html>`
		manifest, spine = manifest+fmt.Sprintf(`<item id="c%d" href="%s"/>`, i, name), spine+fmt.Sprintf(`<itemref idref="c%d"/>`, i)
	}
	parts["book/book.opf"] = `<package><metadata>` + millMetadata + `<date>2024-03-05T11:00:00Z</date></metadata><manifest>` + manifest + `</manifest><spine>` + spine + `</spine></package>`
	return parts
}
