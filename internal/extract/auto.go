package extract

import "github.com/fetchmill/fetchmill/internal/extract/classify"

// Choice is the verdict of the auto extractor.
type Choice struct {
	// Keep says, for each block, whether it is main content.
	Keep []bool
	// Confidence is the word F1 that the classifier expects of itself.
	Confidence float32
	// SecondOpinion says that go-trafilatura was asked too.
	SecondOpinion bool
}

// Measured returns the page as the classifier sees it.
func (d *Document) Measured() *classify.Page {
	m := d.describe()
	return classify.NewPage(d.Blocks(), classify.Hints{Title: m.TitleBlock, Article: m.Article, Product: m.Product, Discussion: m.Discussion})
}

// Choose selects the main content. It asks for the model only if the page needs one.
func (d *Document) Choose(model func() *classify.Model) Choice {
	page := d.Measured()
	if page.IsSimple() {
		return Choice{Keep: page.KeepSimple(), Confidence: 1}
	}
	probabilities := model().Predict(page)
	var choice Choice
	choice.Keep, choice.Confidence = page.Decide(probabilities)
	if choice.Confidence < classify.Knob[8] || !page.IsLatin() {
		if opinion := d.Trafilatura(); opinion != nil {
			for i, kept := range opinion {
				if probabilities[i] *= 1 - classify.Knob[9]; kept {
					probabilities[i] += classify.Knob[9]
				}
			}
			choice.Keep, _ = page.Decide(probabilities)
			choice.SecondOpinion = true
		}
	}
	page.Mend(choice.Keep, probabilities)
	return choice
}
