package extract

import "github.com/fetchmill/fetchmill/internal/extract/classify"

// Measured returns the page as the classifier sees it.
func (d *Document) Measured() *classify.Page {
	m := d.describe()
	hints := classify.Hints{Title: m.TitleBlock, TitleIsDeclared: m.TitleIsDeclared, Lead: m.LeadBlock, Kinds: m.Kinds}
	return classify.NewPage(d.Blocks(), hints)
}

// Choose says, for each block, whether it is main content. It asks for the model only if the page needs one.
func (d *Document) Choose(model func() *classify.Model) []bool {
	page := d.Measured()
	if page.IsSimple() {
		return page.KeepSimple()
	}
	return page.Select(model().Predict(page))
}
