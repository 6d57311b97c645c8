package doctree

import "strings"

// SymbolFont is a font that shows other characters than its codes stand for. The zero value is any other font.
type SymbolFont uint8

// The symbol fonts. OtherDingbats are those whose pictures are not known.
const (
	Symbol SymbolFont = iota + 1
	Wingdings
	Wingdings2
	ZapfDingbats
	OtherDingbats
)

// SymbolFontOf tells a font by its name, as a document or a PDF gives it.
func SymbolFontOf(name string) SymbolFont {
	switch name = strings.ToLower(strings.ReplaceAll(name, " ", "")); {
	case name == "symbol", strings.HasPrefix(name, "symbolmt"), strings.HasPrefix(name, "symbol,"), strings.HasPrefix(name, "standardsym"):
		return Symbol
	case strings.HasPrefix(name, "wingdings2"):
		return Wingdings2
	case strings.HasPrefix(name, "wingdings3"), strings.HasPrefix(name, "webdings"):
		return OtherDingbats
	case strings.HasPrefix(name, "wingdings"):
		return Wingdings
	case strings.Contains(name, "dingbats"):
		return ZapfDingbats
	default:
		return 0
	}
}

// shown has what each font shows for a code, as far as that bears meaning.
var shown = map[SymbolFont]map[rune]rune{
	Symbol: from(' ', " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
		0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
	Wingdings:    pairs("(☎)✆*✉C👍D👎J☺K😐L☹l●m❍n■o☐p☐q☐r☐u◆v❖x☒\u009f•¡○¤◉¥◉§▪¨☐«★Ø➢ß←à→á↑â↓ç←è→é↑ê↓ï⇦ð⇨ñ⇧ò⇩ó⇔û✗ü✓ý☒þ☑"),
	Wingdings2:   pairs("*☐O✗P✓Q☒R☑S☒T☒\u0097•\u0098●\u0099○¢■£☐"),
	ZapfDingbats: pairs("3✓4✔5✕6✖7✗8✘H★l●m❍n■o☐p☐q☐r☐u◆"),
}

// from numbers two runs of characters, each from its first code.
func from(lowStart rune, low string, highStart rune, high string) map[rune]rune {
	table := map[rune]rune{}
	for start, characters := range map[rune]string{lowStart: low, highStart: high} {
		for _, r := range characters {
			table[start], start = r, start+1
		}
	}
	return table
}

// pairs reads each code with its character after it.
func pairs(text string) map[rune]rune {
	table, runes := map[rune]rune{}, []rune(text)
	for i := 0; i < len(runes); i += 2 {
		table[runes[i]] = runes[i+1]
	}
	return table
}

// IsPrivateCode reports whether a code is in the range to which Windows moves those of symbol fonts.
func IsPrivateCode(code rune) bool { return code&^0xFF == 0xF000 }

// Shows returns the character that the font shows for a code, or -1 for a picture that has none.
func (f SymbolFont) Shows(code rune) rune {
	if f == 0 || code > 0xFF && !IsPrivateCode(code) {
		return code
	}
	if code &= 0xFF; code <= ' ' || code == '\u00a0' {
		return code
	}
	if r, known := shown[f][code]; known {
		return r
	}
	return -1
}

// IsCheck reports whether a character is a box, a tick or a cross, which as a bullet says something of its item.
func IsCheck(r rune) bool { return strings.ContainsRune("☐☑☒✓✔✕✖✗✘🗹", r) }
