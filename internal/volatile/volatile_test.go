package volatile

import (
	"slices"
	"strings"
	"testing"
)

// wantAlike takes pairs that are apart by " => ".
func wantAlike(t *testing.T, want bool, marks Marks, pairs ...string) {
	t.Helper()
	for _, pair := range pairs {
		before, after, _ := strings.Cut(pair, " => ")
		if got := Alike("# Mill\n\n"+before+"\n", "# Mill\n\n"+after+"\n", marks); got != want {
			t.Errorf("%q: alike is %t", pair, got)
		}
	}
}

func TestAgesAreAlike(t *testing.T) {
	wantAlike(t, true, nil,
		"Posted 2 hours ago · 4 replies => Posted 3 hours ago · 4 replies",
		"just now => about a minute ago", "Seen 59 min. ago. => Seen an hour ago.", "5m ago => 2d ago", "23 hours ago => yesterday",
		"last week => 2 weeks ago",
		"[9 days ago](https://a.example/1) => [10 days ago](https://a.example/1)", "**2** days ago => **3** days ago",
		"1 day, 2 hours and 5 minutes ago => 2 days ago", "2\u00a0hours ago => 3\u00a0hours ago", "11 months ago => over 1 year ago",
		"Today at 10:15 => Yesterday at 10:15", "5 minutes ago => Today, 10:15 AM", "12 comments 2 hours ago => 12 comments now",
		"vor 2 Stunden => vor einem Tag", "il y a 5 minutes => il y a environ une heure",
		"hace 2 horas => ayer", "há 3 dias => há uma semana",
		"2 ore fa => un'ora fa", "2 uur geleden => gisteren", "för 2 timmar sedan => i går", "3 dni temu => tydzień temu",
		"před 2 hodinami => před 3 dny", "5 минут назад => час назад", "2 години тому => вчора", "2 saat önce => 3 gün önce",
		"acum 19 minute => acum 20 de minute", "2 minutit tagasi => 2 v sitten", "2 órája => 3 napja",
		"2 jam yang lalu => kemarin", "2 giờ trước => 3 ngày trước",
		"发布于2小时前 => 发布于3天前", "2時間前に更新 => 1か月前に更新", "2시간 전 => 3일 전", "منذ ساعتين => منذ ٣ ساعات", "לפני שעתיים => לפני 3 שעות",
		"2 घंटे पहले => 3 दिन पहले", "2 ชั่วโมงที่แล้ว => 3 วันที่แล้ว", "Page generated in 0.021 seconds => Page generated in 0.3 seconds",
		"| File | Age |\n| --- | --- |\n| a.go | 16 min. | => | File | Age |\n| --- | --- |\n| a.go | 3 hours |",
	)
}

func TestContentIsNot(t *testing.T) {
	wantAlike(t, false, nil,
		"£46.00 => £39.00", "1 March 2026 => 2 March 2026", "4 replies, 2 hours ago => 5 replies, 3 hours ago",
		"£46.00 2 hours ago => £46.50 2 hours ago", "Bake for 16 min. => Bake for 18 min.", "Ships in 2 days => Ships in 5 days",
		"Lieferung in 2 Tagen => Lieferung in 3 Tagen", "Warranty: 2 years => Warranty: 3 years", "Today at 10:15 => Today at 11:00",
		"Open today => Open tomorrow", "300 years ago => 400 years ago", "10,000 years ago => 12,000 years ago",
		"2.5 days ago => 2.5 days ago, twice", "65 million years ago => 66 million years ago", "2 days ago => 1 March 2026",
		"3月15日前 => 3月20日前", "3日前まで => 7日前まで", "3일 전까지 => 7일 전까지", "a => a\n\n2 hours ago", "2 hours ago => 2 hours",
		"```\n2 hours ago\n``` => ```\n3 hours ago\n```", "Rendered in 12 ms => Rendered in 9 ms",
		"| Dish | Time |\n| --- | --- |\n| Bun | 16 min. | => | Dish | Time |\n| --- | --- |\n| Bun | 18 min. |",
		"| Toy | Age |\n| --- | --- |\n| Top | 3 years | => | Toy | Age |\n| --- | --- |\n| Top | 5 years |",
	)
}

func TestMarkupTellsAnAgeFromADuration(t *testing.T) {
	marks := marksIn(`<td><span class='age-mins' title='2026-03-01 10:00:00 +0000'>18 min.</span>
		<time datetime="2026-03-01T10:00:00Z"> <b>3d</b></time> <span data-time="1772359200000">5&nbsp;h</span>
		<time datetime="PT20M">20 min</time> <time datetime="2026-03-01"></time><b>7 days</b> <span class="age">5 years</span>
		<a href="/log" title="See the log at 03/01/26 10:00:00">17 minutes</a> <b title="10:00-12:00">2 hours</b>`)
	wantAlike(t, true, marks, "16 min. => 18 min.", "23h => 3d", "now => 5 h", "| [14 minutes](/log) | => | [17 minutes](/log) |")
	wantAlike(t, false, marks, "16 min => 20 min", "6 days => 7 days", "3 years => 5 years", "3 hours => 2 hours")
}

func marksIn(page string) Marks { return MarksOf(func() []byte { return []byte(page) }) }

func links(pairs ...string) (texts []string) {
	for _, pair := range pairs {
		before, after, _ := strings.Cut(pair, " => ")
		texts = append(texts, "See ![it](https://a.example"+before+"). => See ![it](https://a.example"+after+").")
	}
	return texts
}

func TestSessionsAndSignaturesAreAlike(t *testing.T) {
	wantAlike(t, true, nil, links(
		"/t?id=4&PHPSESSID=abc#p2 => /t?id=4#p2", "/t;jsessionid=A1B2?x=1 => /t;jsessionid=C3D4?x=1",
		"/t?sid=0cc175b9c0f1b6a831c399e269772661&t=4 => /t?sid=92eb5ffee6ae2fec3ad71c777531578f&t=4",
		"/(S(lit3py55t21z5v55vlm25s55))/a.aspx => /(S(k2mq4vd1c0xw3h45abc25s11))/a.aspx",
		"/?do=x&_wpnonce=3f9a1c07be => /?do=x&_wpnonce=8812045533", "/a?csrf_token=Zk3Jd9-Qw_Xy => /a?csrf_token=pL0aB7xQmZ2c",
		"/f?X-Amz-Date=20260301T100000Z&X-Amz-Credential=A%2F20260301&X-Amz-Signature=a1 => "+
			"/f?X-Amz-Date=20260302T100000Z&X-Amz-Credential=A%2F20260302&X-Amz-Signature=b2",
		"/f?Expires=1772359200&Signature=a~b&Key-Pair-Id=K1 => /f?Expires=1772362800&Signature=c~d&Key-Pair-Id=K2",
		"/f?sp=r&se=2026-03-01T10%3A00%3A00Z&sig=Qm9vT2a%2Bx9Z => /f?sp=r&se=2026-03-02T10%3A00%3A00Z&sig=aZ8kPq1Lm%3D",
		"/k.jpg?w=400&until=1772359200&k=9f86d081884c => /k.jpg?w=400&until=1772362800&k=60303ae22b99",
		"/img?url=https%3A%2F%2Fb.example%2Ff%3Fsig%3D9f86d081&w=64 => /img?url=https%3A%2F%2Fb.example%2Ff%3Fsig%3D60303ae2&w=64",
		"/run.php?id=a&1772359200 => /run.php?id=a&1772362800",
		"/cdn-cgi/l/email-protection#10715072 => /cdn-cgi/l/email-protection#20416042",
	)...)
	wantAlike(t, true, nil,
		`{"image": "https://a.example/k?token=9f86d081", "n": 1} => {"image": "https://a.example/k?token=60303ae2", "n": 1}`)
}

func TestOtherTargetsAreNot(t *testing.T) {
	wantAlike(t, false, nil, links(
		"/t?id=4&PHPSESSID=abc => /t?id=5&PHPSESSID=def", "/talks?session=12 => /talks?session=13", "/?s=kettle => /?s=teapot",
		"/talks?session=opening-keynote-2026 => /talks?session=closing-keynote-2026", "/commit?id=9f86d081884c => /commit?id=60303ae22b99",
		"/watch?v=dQw4w9WgXcQ => /watch?v=9bZkp7q19f0", "/a.jpg?sig=9f86d081 => /b.jpg?sig=60303ae2", "/k.jpg?w=400 => /k.jpg?w=800",
		"/day?from=1772359200 => /day?from=1772445600", "/t#a => /t#b",
		"/cdn-cgi/l/email-protection#10715072 => /cdn-cgi/l/email-protection#10715073",
	)...)
}

func TestOrderOfTeasersIsAlike(t *testing.T) {
	const a, b, c = "## [Ale](/a)\n\n£4\n\nMore\n\n", "## [Bun](/b)\n\n£2\n\n", "## [Cake](/c)\n\n£9\n\n"
	const swapped = "## [Cake](/c)\n\n£2\n\n## [Bun](/b)\n\n£9\n\n"
	const stepOne, stepTwo = "## Mix\n\nStir.\n\n", "## Bake\n\nWait.\n\n"
	wantAlike(t, true, nil, a+b+c+" => "+b+a+c, a+b+c+"Next page => "+c+b+a+"Next page", a+b+"end => "+b+a+"end")
	wantAlike(t, false, nil, b+c+" => "+swapped, a+b+" => "+a+c, a+b+"Page 1 => "+b+a+"Page 2", stepOne+stepTwo+" => "+stepTwo+stepOne,
		"# New\n"+a+b+"# Sold\n"+c+" => # New\n"+c+b+"# Sold\n"+a, b+b+" => "+b+c)
}

func TestGistOfAnErrorPage(t *testing.T) {
	a := Gist("Sorry, /docs/a\\_b is down since 10:00:01 (2 min ago). [Retry](https://a.example/?u=1) Id: 9f86d081884c", "/docs/a_b")
	b := Gist("Sorry, /docs/c is down since 10:07:44 (9 min ago). [Retry](https://a.example/?u=2) Id: 60303ae22b99", "/docs/c")
	if !slices.Equal(a, b) || slices.Equal(Gist("Page 1", ""), Gist("Page 2", "")) {
		t.Errorf("the gists are %q and %q", a, b)
	}
}

func FuzzAlike(f *testing.F) {
	f.Add("vor 2 Tagen [a](/b?c=d&sig=1#e)", "| Age |\n| 2時間前 |")
	f.Fuzz(func(t *testing.T, a, b string) {
		Alike(a, b, marksIn(b))
		Gist(a, b)
		if !Alike(a, a, nil) || Alike(a+" 1", a+" 2", nil) && !strings.ContainsAny(a, ":=") && !strings.Contains(a, "ed in") {
			t.Errorf("%q is misjudged", a)
		}
	})
}

func BenchmarkAlike(b *testing.B) {
	const row = "- [A long enough title of a thread](https://a.example/t?id=4&sid=0cc175b9c0f1b6a8) by ada, 12 replies, 2 hours ago\n"
	before := strings.Repeat(row, 1000)
	after := strings.NewReplacer("2 hours", "3 hours", "0cc175b9", "92eb5ffe").Replace(before)
	b.SetBytes(int64(len(before)))
	for b.Loop() {
		if !Alike(before, after, nil) {
			b.Fatal("the texts are not alike")
		}
	}
}
