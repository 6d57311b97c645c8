package extract

import "github.com/fetchmill/fetchmill/internal/extract/classify"

const (
	// unsure is the confidence below which an article gets a second opinion. On other pages go-trafilatura does not help.
	unsure = 0.8
	// opinionWeight is that opinion's share in each probability.
	opinionWeight = 0.3
)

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
	return classify.NewPage(d.Blocks(), classify.Hints{Title: m.TitleBlock, TitleIsDeclared: m.TitleIsDeclared, Kinds: m.Kinds})
}

// Choose selects the main content. It asks for the model only if the page needs one.
func (d *Document) Choose(model func() *classify.Model) Choice {
	page := d.Measured()
	if page.IsSimple() {
		return Choice{Keep: page.KeepSimple(), Confidence: 1}
	}
	probabilities := model().Predict(page)
	var choice Choice
	_, choice.Confidence = page.Decide(probabilities)
	if choice.Confidence < unsure && page.IsArticle() || !page.IsLatin() {
		if opinion := d.Trafilatura(); opinion != nil {
			for i, kept := range opinion {
				if probabilities[i] *= 1 - opinionWeight; kept {
					probabilities[i] = min(probabilities[i]+opinionWeight, 1)
				}
			}
			choice.SecondOpinion = true
		}
	}
	choice.Keep = page.Select(probabilities)
	return choice
}
