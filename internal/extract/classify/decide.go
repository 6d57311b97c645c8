package classify

// Decide keeps the most probable blocks, as many as maximise the expected word F1.
func (p *Page) Decide(probabilities []float32) []bool {
	// Sorting into levels keeps this linear.
	const levels = 100
	var words, wanted [levels + 1]float64
	var allWanted float64
	for i, probability := range probabilities {
		level, w := int(probability*levels), float64(p.Blocks[i].Words)
		expected := float64(w * float64(probability))
		words[level], wanted[level], allWanted = words[level]+w, wanted[level]+expected, allWanted+expected
	}
	var keptWords, keptWanted, best float64
	lowest := levels
	for level := levels; level >= 0; level-- {
		keptWords, keptWanted = keptWords+words[level], keptWanted+wanted[level]
		if f1 := 2 * keptWanted / max(keptWords+allWanted, 1); f1 > best {
			best, lowest = f1, level
		}
	}
	// The best threshold is half the best F1. Blocks without words are judged by it too.
	lowest = min(lowest, int(best/2*levels)+1)
	keep := make([]bool, len(probabilities))
	for i, probability := range probabilities {
		keep[i] = int(probability*levels) >= lowest
	}
	return keep
}
