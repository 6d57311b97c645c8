package numfmt

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

const thousands = `[>999999]#,,"M";[>999]#,"K";#`

var numbers = []struct{ code, stored, want string }{
	{"", "2001234567893", "2001234567893"},
	{"General", "12345678901234567890", "12345678901234567890"},
	{"General", "2.001234567893E+12", "2001234567893"},
	{"General", "4.4000000000000004", "4.4"},
	{"General", "-1.5E-12", "-1.5E-12"},
	{"General", "6.02E+30", "6.02E+30"},
	{`General" kg"`, "-0.5", "-0.5 kg"},
	{"@", "007", "7"},
	{"00000", "1234", "01234"},
	{"000-00-0000", "12345678", "012-34-5678"},
	{"0.00", "1.005", "1.01"},
	{"0.00", "-0.001", "0.00"},
	{"0.0 m", "2.25", "2.3 m"},
	{".00", "12.5", "12.50"},
	{"#,##0", "999999.5", "1,000,000"},
	{"#,##0.0,,", "12345678", "12.3"},
	{"0.0%", "0.1785", "17.9%"},
	{`#,##0.00 [$€-407];[Red]\-#,##0.00 [$€-407]`, "-1234.5", "-1,234.50 €"},
	{`_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)`, "-12", "$(12)"},
	{`0;-0;"none"`, "0", "none"},
	{thousands, "102", "102"},
	{thousands, "10210.2", "10K"},
	{thousands, "1021021021", "1021M"},
	{thousands, "-5", "-5"},
	{`[>100]"high";0`, "-5", "-5"},
	{`[<=9999999]###-####;(###) ###-####`, "2025550123", "(202) 555-0123"},
	{"0.00E+00", "99999", "1.00E+05"},
	{"##0.0E+0", "0.000012345", "12.3E-6"},
	{"# ?/?", "2.75", "2 3/4"},
	{"# ??/16", "-0.51", "-8/16"},
	{"# ?/?", "2.99", "3"},
	{"?/?", "1.5", "3/2"},
	{"d/m/yy h:mm", "45356.75", "5/3/24 18:00"},
	{"[$-409]dddd, mmmm d, yyyy", "45356", "Tuesday, March 5, 2024"},
	{"[$-407]d. mmmm yyyy", "45356", "2024-03-05"},
	{`[$-411]ggge"年"m"月"d"日"`, "45356", "2024-03-05"},
	{`yyyy"年"m"月"d"日"`, "45356", "2024年3月5日"},
	{"h:mm AM/PM", "0.999999999", "12:00 AM"},
	{"[h]:mm:ss", "-1.5", "-36:00:00"},
	{"mm:ss.0", "0.0007123", "01:01.5"},
	{"yyyy-mm-dd", "59", "1900-02-28"},
	{"yyyy-mm-dd", "1e20", "100000000000000000000"},
	{BuiltIn(31), "45356.5", "2024-03-05"},
	{BuiltIn(55), "0.5", "12:00:00"},
}

func TestNumbers(t *testing.T) {
	for _, test := range numbers {
		if got := Parse(test.code).Number(test.stored, false); got != test.want {
			t.Errorf("%s as %s is %q, want %q", test.stored, test.code, got, test.want)
		}
	}
	if got := Parse(BuiltIn(14)).Number("43894", true); got != "2024-03-05" {
		t.Errorf("counted from 1904, the day is %s", got)
	}
	if got := Parse(`0;0;0;"No. "@`).Text("A7"); got != "No. A7" {
		t.Errorf("the text is %q", got)
	}
}

func TestAShownNumberIsTheStoredOneRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for code, step := range map[string]float64{"General": 0, "0": 1, "#,##0.00": 0.01, "0.000;-0.000": 0.001, "0.00000000000000E+00": 0} {
		for range 2000 {
			value := random.NormFloat64() * math.Pow10(random.IntN(24)-10)
			shown := Parse(code).Number(strconv.FormatFloat(value, 'g', -1, 64), false)
			read, err := strconv.ParseFloat(strings.ReplaceAll(shown, ",", ""), 64)
			if err != nil || math.Abs(read-value) > step/2+math.Abs(value)*1e-14 {
				t.Fatalf("%v as %s is %q", value, code, shown)
			}
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, test := range numbers {
		f.Add(test.code, test.stored)
	}
	f.Fuzz(func(t *testing.T, code, stored string) {
		format := Parse(code)
		if shown := format.Number(stored, false) + format.Text(stored); utf8.ValidString(code+" "+stored) && !utf8.ValidString(shown) {
			t.Errorf("got %q", shown)
		}
	})
}
