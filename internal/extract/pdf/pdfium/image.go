package pdfium

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tetratelabs/wazero/api"
)

const (
	// bestResolution, in dots an inch, is what OCR is trained for. A page larger than A3 gets less, to stay within maxPixels.
	bestResolution = 300
	maxPixels      = 18e6
	pointsPerInch  = 72
	formatGray     = 1
	white          = 0xFFFFFFFF
	// outlinedText is how many path segments on a page suggest letters that were turned into curves.
	outlinedText = 2000
)

// Pictured returns the share of the page, from 0 to 1, that images cover. Letters drawn as curves count as an image of the whole page.
func (p *Page) Pictured() float64 {
	p.call("FPDF_GetPageBoundingBox", p.handle, p.scratch)
	page := p.rectangle()
	area, segments := 0.0, uint64(0)
	for o := range p.objects() {
		switch o.kind {
		case objectImage:
			box := p.bounds(o)
			area += box.Width() * box.Height()
		case objectPath:
			if segments += p.count("FPDFPath_CountSegments", o.handle); segments > outlinedText {
				return 1
			}
		}
	}
	return min(area/max(page.Width()*page.Height(), 1), 1)
}

// Image is a page in shades of gray.
type Image struct {
	// PGM is the image as a Netpbm file.
	PGM []byte
	// Resolution is in dots an inch.
	Resolution int
}

// Render draws the page as a viewer shows it.
func (p *Page) Render() (Image, error) {
	inches := func(name string) float64 {
		return max(finite(float64(api.DecodeF32(p.call(name, p.handle)))), 1) / pointsPerInch
	}
	across, down := inches("FPDF_GetPageWidthF"), inches("FPDF_GetPageHeightF")
	resolution := min(bestResolution, math.Floor(math.Sqrt(maxPixels/(across*down))))
	width, height := uint64(across*resolution), uint64(down*resolution)
	bitmap := p.call("FPDFBitmap_CreateEx", width, height, formatGray, 0, 0)
	if bitmap == 0 {
		return Image{}, cmp.Or(p.err, ErrBroken)
	}
	defer p.call("FPDFBitmap_Destroy", bitmap)
	p.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, white)
	p.call("FPDF_RenderPageBitmap", bitmap, p.handle, 0, 0, width, height, 0, 0)
	pixels, stride := p.call("FPDFBitmap_GetBuffer", bitmap), p.call("FPDFBitmap_GetStride", bitmap)
	file := fmt.Appendf(make([]byte, 0, width*height+32), "P5 %d %d 255\n", width, height)
	for y := range height {
		file = append(file, p.memory[pixels+y*stride:][:width]...)
	}
	return Image{file, int(resolution)}, p.err
}
