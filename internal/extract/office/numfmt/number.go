package numfmt

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// decimal is the amount 0.digits × 10^exponent, whose digits neither begin nor end with 0. It rounds as people do, where a float cannot.
type decimal struct {
	digits   string
	exponent int
}

// decimalOf keeps the 15 digits that a spreadsheet reckons with, or all those of a whole number that is written out.
func decimalOf(stored string, value float64) decimal {
	if whole := strings.TrimLeft(stored, "-0"); strings.Trim(whole, "0123456789") == "" {
		return decimal{strings.TrimRight(whole, "0"), len(whole)}
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(math.Abs(value), 'e', 14, 64), "e")
	exponent, _ := strconv.Atoi(power)
	return decimal{strings.TrimRight(mantissa[:1]+mantissa[2:], "0"), exponent + 1}
}

func (d decimal) rounded(places int) decimal {
	keep := d.exponent + places
	switch {
	case keep >= len(d.digits):
		return d
	case keep < 0:
		return decimal{}
	case d.digits[keep] < '5':
		return decimal{strings.TrimRight(d.digits[:keep], "0"), d.exponent}
	}
	kept := []byte(strings.TrimRight(d.digits[:keep], "9"))
	if len(kept) == 0 {
		return decimal{"1", d.exponent + 1}
	}
	kept[len(kept)-1]++
	return decimal{string(kept), d.exponent}
}

// parts returns the digits before and after the point, with no 0 at either far end.
func (d decimal) parts() (whole, fraction string) {
	switch {
	case d.digits == "":
		return "", ""
	case d.exponent <= 0:
		return "", strings.Repeat("0", -d.exponent) + d.digits
	case d.exponent >= len(d.digits):
		return d.digits + strings.Repeat("0", d.exponent-len(d.digits)), ""
	default:
		return d.digits[:d.exponent], d.digits[d.exponent:]
	}
}

// general has an exponent only where that saves many zeros.
func (d decimal) general() string {
	const mostZeros = 9
	if d.digits != "" && (d.exponent < -mostZeros || d.exponent > max(len(d.digits), 15)+mostZeros) {
		power := strconv.Itoa(d.exponent - 1)
		if d.exponent > 0 {
			power = "+" + power
		}
		return decimal{d.digits, 1}.general() + "E" + power
	}
	whole, fraction := d.parts()
	return strings.TrimSuffix(cmp.Or(whole, "0")+"."+fraction, ".")
}

func isDigit(t token) bool { return t.kind == digit }

func count(tokens []token, k kind) (n int) {
	for _, t := range tokens {
		if t.kind == k {
			n++
		}
	}
	return n
}

// cut returns the tokens before the first of a kind, and those from it on.
func cut(tokens []token, k kind) (before, from []token) {
	if at := slices.IndexFunc(tokens, func(t token) bool { return t.kind == k }); at >= 0 {
		return tokens[:at], tokens[at:]
	}
	return tokens, nil
}

// commas reports whether one stands between digits, and counts those after the last digit, each of which divides by 1000.
func commas(tokens []token) (groups bool, scales int) {
	for i, t := range tokens {
		switch {
		case t.kind != comma || !slices.ContainsFunc(tokens[:i], isDigit):
		case slices.ContainsFunc(tokens[i:], isDigit):
			groups = true
		case tokens[i-1].kind == digit || tokens[i-1].kind == point || scales > 0 && tokens[i-1].kind == comma:
			scales++
		}
	}
	return groups, scales
}

func (s *section) number(d decimal) string {
	if before, from := cut(s.tokens, general); from != nil {
		return fillWhole(before, "", false) + d.general() + fillWhole(from[1:], "", false)
	}
	mantissa, power := cut(s.tokens, exponent)
	before, after := cut(mantissa, point)
	groups, scales := commas(before)
	_, scalesAfter := commas(after)
	places, suffix := count(after, digit), ""
	if power != nil {
		d, suffix = scientific(d, count(before, digit), places, power)
	} else {
		d.exponent += 2*count(s.tokens, percent) - 3*(scales+scalesAfter)
	}
	whole, fraction := d.rounded(places).parts()
	text := fillWhole(before, whole, groups)
	if after != nil && count(before, digit) == 0 {
		text += whole
	}
	return text + fillFraction(after, fraction) + suffix
}

// scientific returns the mantissa, and the text of an exponent that is a multiple of the digits before the point.
func scientific(d decimal, step, places int, tokens []token) (mantissa decimal, suffix string) {
	powerOf := func(d decimal) int {
		if d.digits == "" || step == 0 {
			return d.exponent * min(len(d.digits), 1)
		}
		return int(math.Floor(float64(d.exponent-1)/float64(step))) * step
	}
	power := powerOf(d.rounded(places - powerOf(d))) // rounding may add a digit
	sign := strings.TrimSuffix(tokens[0].text[1:], "-")
	if power < 0 {
		sign = "-"
	}
	return decimal{d.digits, d.exponent - power}, "E" + sign + fillWhole(tokens[1:], strconv.Itoa(max(power, -power)), false)
}

// fillWhole puts digits in their places from the right. The first place takes all that are left.
func fillWhole(tokens []token, digits string, groups bool) string {
	var parts []string
	first, written := slices.IndexFunc(tokens, isDigit), 0
	write := func(digit string) {
		if groups && written > 0 && written%3 == 0 {
			parts = append(parts, ",")
		}
		parts, written = append(parts, digit), written+1
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.kind == comma:
		case t.kind != digit:
			parts = append(parts, t.text)
		case digits == "" && t.text == "0":
			write("0")
		default:
			for more := digits != ""; more; more = i == first && digits != "" {
				write(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

func fillFraction(tokens []token, digits string) string {
	var text strings.Builder
	for _, t := range tokens {
		switch {
		case t.kind == digit && digits != "":
			text.WriteByte(digits[0])
			digits = digits[1:]
		case t.kind != comma && (t.kind != digit || t.text == "0"):
			text.WriteString(t.text)
		}
	}
	return text.String()
}

// fraction writes a format such as # ?/? or 0/8.
func (s *section) fraction(value float64) string {
	const mostPlaces, largest = 4, 1e14
	before, from := cut(s.tokens, slash)
	start, end, fixed := len(before), 1, ""
	for start > 0 && before[start-1].kind == literal { // such as spaces around the slash
		start--
	}
	for end < len(from) && from[end].kind == literal && !strings.ContainsAny(from[end].text, "123456789") {
		end++
	}
	lastPlace := start
	for start > 0 && isDigit(before[start-1]) {
		start--
	}
	for ; end < len(from) && from[end].text != "" && strings.Trim(from[end].text, "0123456789#?") == ""; end++ {
		fixed += from[end].text
	}
	if start == lastPlace || fixed == "" || value > largest { // the slash is only text
		return s.number(decimalOf("0.", value))
	}
	whole, isMixed := 0.0, slices.ContainsFunc(before[:start], isDigit)
	if isMixed {
		whole, value = math.Modf(value)
	}
	below, _ := strconv.ParseFloat(fixed, 64)
	if below < 1 {
		below = bestDenominator(value, math.Pow10(min(len(fixed), mostPlaces)))
	}
	above := math.Round(value * below)
	if isMixed && above == below {
		whole, above = whole+1, 0
	}
	format := func(n float64) string { return strconv.FormatFloat(n, 'f', 0, 64) }
	groups, _ := commas(before[:start])
	suffix := fillWhole(from[end:], "", false)
	if isMixed && above == 0 {
		return strings.TrimSpace(fillWhole(before[:start], format(whole), groups)) + suffix
	}
	return fillWhole(before[:start], strings.TrimLeft(format(whole), "0"), groups) + format(above) + "/" + format(below) + suffix
}

// bestDenominator returns the least one below the limit that comes closest to the value.
func bestDenominator(value, limit float64) (best float64) {
	const exact = 1e-12
	least := math.Inf(1)
	for below := 1.0; below < limit && least > exact; below++ {
		if miss := math.Abs(value - math.Round(value*below)/below); miss < least-exact {
			best, least = below, miss
		}
	}
	return best
}
