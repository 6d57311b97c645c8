package testweb

import (
	"fmt"
	"strings"
)

// PDF returns a file with a title and one page for each text, in ASCII. An empty text makes a page with none, as a scan has.
func PDF(title string, pages ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\n", ") Tj T* (")
	streams := make([]string, len(pages))
	for i, text := range pages {
		streams[i] = PDFStream("", "BT /F1 12 Tf 16 TL 72 720 Td ("+escape.Replace(text)+") Tj ET")
	}
	return PDFOf("/Info << /Title ("+escape.Replace(title)+") /Author (The Miller) /CreationDate (D:20240305120000+01'00') >>", streams...)
}

// PDFStream returns a stream object with more entries in its dictionary.
func PDFStream(entries, data string) string {
	return fmt.Sprintf("<< /Length %d %s >>\nstream\n%s\nendstream", len(data), entries, data)
}

// PDFOf returns a file with one page for each content stream, and more entries in its trailer.
// Its Info dictionary, if any, is written as the indirect object that readers expect.
func PDFOf(trailer string, streams ...string) string {
	var kids strings.Builder
	objects := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"}
	for _, stream := range streams {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R "+
			"/Resources << /Font << /F1 3 0 R /F2 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >> /F3 << /Type /Font /Subtype /Type1 /BaseFont /Courier >> >> >> >>", len(objects)+2), stream)
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Kids [%s] /Count %d >>", &kids, len(streams))
	if info, found := strings.CutPrefix(trailer, "/Info "); found {
		objects = append(objects, info)
		trailer = fmt.Sprintf("/Info %d 0 R", len(objects))
	}

	var file, table strings.Builder
	file.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&table, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(&file, "xref\n0 %d\n0000000000 65535 f \n%strailer\n<< /Size %[1]d /Root 1 0 R %[3]s >>\nstartxref\n%d\n%%%%EOF\n",
		len(objects)+1, &table, trailer, file.Len())
	return file.String()
}

// PDFImage returns the operators that draw a gray image of this size, in points.
func PDFImage(width, height int) string {
	return fmt.Sprintf("q %d 0 0 %d 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q\n", width, height)
}
