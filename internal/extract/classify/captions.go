package classify

import "github.com/fetchmill/fetchmill/internal/extract/blocks"

// keepCaptions keeps the caption of each picture that stands in the kept text, or between it and the title.
// Labelled data mostly leaves captions out. The picture follows its caption.
func (s *selection) keepCaptions() {
	const reach, longest = 3, 80
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if s.keep[i] || s.foreign[i] || !s.Within(i).Has(blocks.InCaption) || b.Words > longest || 2*b.LinkWords > b.Words {
			continue
		}
		if s.isTemplate(i) || s.Within(i).Has(blocks.InButton|blocks.InAside|blocks.InHidden) || s.texts.at(i).first != int32(i) {
			continue
		}
		picture := s.Figure(b.Owner)
		r := s.Elements[picture].Blocks
		before := blocks.Range{Start: max(r.Start-reach, 0), End: r.Start}
		after := blocks.Range{Start: r.End, End: min(r.End+2*reach, int32(len(s.Blocks)))}
		isInText := s.keptIn(before) > 0 && s.keptIn(after) > 0
		s.keep[i] = isInText && s.places[picture].images > 0 && r.Len() <= reach && s.places[b.Box].roles&(teasers|promotion) == 0
	}
}
