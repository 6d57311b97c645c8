package volatile

// language has the phrases, in lowercase and apart by commas, with which it says how long ago something was. A * ends a stem.
type language struct {
	// One of before or after puts an amount of time in the past.
	before, after string
	// vague words stand before a number, or in its place.
	vague string
	// units go from seconds to months.
	units, years string
	// pastUnits say "ago" by their ending.
	pastUnits string
	// last stands before or after a unit that has no number.
	last string
	// idioms are whole ages.
	idioms string
}

const (
	// articles lead to "last week", and roughly follows a unit.
	articles = "la, le, l', el, o, a, w, в, на"
	roughly  = "aega, से कम, 미만, واحد, واحدة, تقريبا*, אחד, אחת"
	joiners  = "and, und, et, y, e, en, och, og, i, a, ja, ve, dan, és, și, и, і, και, و"
	// limits follow an age that is counted back from some event, and not from now.
	limits = "まで, から, より, 까지, 부터"
)

// languages can have 64 entries. Close ones share an entry.
var languages = []language{
	{ // English
		after: "ago",
		vague: "a, an, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, few, several, couple, " +
			"couple of, half, about, around, over, almost, nearly, under, less than, more than",
		units: "s, sec, secs, second*, m, min, mins, minute*, h, hr, hrs, hour*, d, day, days, w, wk, wks, week*, mo, mos, mon, " +
			"mth*, month*, moment*",
		years:  "y, yr, yrs, year*",
		last:   "last",
		idioms: "now, just now, right now, today, yesterday, this minute, this hour, this week, this month",
	},
	{ // German
		before: "vor",
		after:  "her",
		vague: "ein, eine, einer, einem, zwei, drei, paar, wenigen, einigen, etwa, ca., ungefähr, fast, über, mehr als, " +
			"weniger als, halben",
		units:  "s, sek*, m, min*, h, std, stunde*, t, tag*, w, wo, woche*, mon, monat*",
		years:  "j, jahr*",
		last:   "letzte*",
		idioms: "jetzt, gerade, gerade eben, soeben, heute, gestern, vorgestern",
	},
	{ // French
		before: "il y a",
		vague:  "un, une, deux, trois, quelques, environ, presque, plus de, plus d', moins de, moins d'",
		units:  "s, sec*, m, mn, min*, h, heure*, j, jour*, sem, semaine*, mois, instant*",
		years:  "a, an, ans, année*",
		last:   "derni*",
		idioms: "maintenant, à l'instant, aujourd'hui, hier, avant-hier",
	},
	{ // Spanish, Galician and Catalan
		before: "hace, hai, fa",
		after:  "atrás",
		vague: "un, una, unha, unos, unas, uns, dos, tres, pocos, casi, gairebé, cerca de, alrededor de, aproximadamente, más de, " +
			"menos de, més de, menys de, menys d', aproximadament, arredor de, arredor dun, arredor dunha, menos dun",
		units:  "s, seg*, m, min*, h, hora*, hores, d, día*, dia*, dies, sem*, setm*, mes*, moment*, instant*",
		years:  "a, año*, ano*, any*",
		last:   "pasad*, passat, passada, ant",
		idioms: "ahora, ahora mismo, justo ahora, hoy, ayer, anteayer, ara, avui, ahir, abans-d'ahir, onte, antonte",
	},
	{ // Portuguese
		before: "há, faz",
		after:  "atrás",
		vague:  "um, uma, dois, duas, poucos, alguns, quase, cerca de, aproximadamente, mais de, menos de",
		units:  "s, seg*, m, min*, h, hora*, d, dia*, sem*, mês, meses, instante*",
		years:  "a, ano*",
		last:   "passad*",
		idioms: "agora, agora mesmo, há pouco, hoje, ontem, anteontem",
	},
	{ // Italian
		after:  "fa",
		vague:  "un, un', una, uno, due, tre, pochi, alcuni, qualche, circa, quasi, oltre, più di, meno di",
		units:  "s, sec*, m, min*, h, ora, ore, g, gg, giorn*, sett*, mes*",
		years:  "anno, anni",
		last:   "scors*",
		idioms: "ora, adesso, proprio ora, poco fa, oggi, ieri, l'altro ieri",
	},
	{ // Romanian
		before: "acum",
		after:  "în urmă",
		vague:  "o, un, de, câteva, circa, aproape, peste, mai puțin de",
		units:  "s, sec*, m, min*, h, oră, ore, zi, zile, săpt*, lună, luni, luna",
		years:  "an, ani, anul",
		last:   "trecut*",
		idioms: "acum, azi, astăzi, ieri, alaltăieri",
	},
	{ // Dutch
		after:  "geleden",
		vague:  "een, één, twee, paar, enkele, ongeveer, bijna, meer dan, minder dan",
		units:  "s, sec*, m, min*, u, uur, uren, d, dag*, dgn, week, weken, mnd, maand*",
		years:  "j, jaar, jaren",
		last:   "vorig*",
		idioms: "nu, zojuist, vandaag, gisteren, eergisteren",
	},
	{ // Swedish, Danish and Norwegian
		after: "sedan, sen, siden, sidan",
		vague: "för, for, en, ett, et, några, nogle, noen, få, cirka, ungefär, omtrent, nästan, næsten, nesten, över, over, " +
			"mindre än, mindre end, mindre enn, én, ét, två, tre, fyra, fem, sex, sju, åtta, nio, tio, elva, tolv",
		units:  "s, sek*, m, min*, t, tim*, d, dag*, døgn, v, veck*, u, uge*, uke*, mån*, md, mdr",
		years:  "år, året",
		last:   "förra, sidste, forrige",
		idioms: "nu, nå, just nu, nyss, lige nu, i dag, idag, i går, igår, i förrgår, i forgårs, i fjor",
	},
	{ // Finnish and Estonian
		after: "sitten, eest, tagasi",
		vague: "noin, muutama, alle, yli, lähes, umbes, mõni, üks, kaksi, kolme, neljä, viisi, kuusi, seitsemän, kahdeksan, " +
			"yhdeksän, kymmenen, ühe, vähem kui",
		units:  "s, sek*, min*, t, tunt*, tund*, tunni, pv, päiv*, päev*, vk, viik*, nädal*, kk, kuu*, p, näd",
		years:  "v, vuo*, aasta*, a",
		last:   "viime, eelm*",
		idioms: "nyt, juuri nyt, tänään, eilen, toissa päivänä, nüüd, täna, eile, üleeile",
	},
	{ // Polish
		after:  "temu",
		vague:  "około, ok., kilka, ponad, prawie, mniej niż",
		units:  "s, sek*, min*, g, godz*, dzień, dni*, tydz*, tyg*, mies*, chwil*",
		years:  "rok*, lat*",
		last:   "zeszłym",
		idioms: "teraz, przed chwilą, dziś, dzisiaj, wczoraj, przedwczoraj",
	},
	{ // Czech, Slovak and Slovene
		before: "před, pred, přibližně před, približne pred",
		vague:  "pár, několika, niekoľkými, nekaj, asi, přibližně, více než, méně než, približno, menej než, manj kot, eno, enim",
		units:  "s, sek*, min*, h, hod*, ur*, d, dn*, dň*, týd*, týž*, ted*, měs*, mes*, chvíl*",
		years:  "r, rok*, let*, l",
		last:   "minul*, prejšnj*",
		idioms: "nyní, teď, právě teď, teraz, zdaj, dnes, danes, včera, včeraj, předevčírem, predvčerom, lani, predvčerajšnjim",
	},
	{ // Croatian, Serbian and Bulgarian
		before: "prije, pre, пре, преди",
		vague:  "par, nekoliko, oko, око, около, няколко, jedn*, manje od, мање од, по-малко от",
		units: "sek*, min*, h, sat*, d, dan*, tjed*, nedelj*, mjes*, mes*, сек*, мин*, ч, час*, сат*, дан*, ден, дни, недељ*, " +
			"седм*, мес*, s, tj, mj, д, дена, нед, м",
		years:  "g, god*, г, год*",
		last:   "prošl*, прошл*, минал*, предход*",
		idioms: "sada, danas, jučer, juče, prekjučer, сада, данас, јуче, сега, днес, вчера, прекјуче, онзи ден",
	},
	{ // Russian and Ukrainian
		after: "назад, тому",
		vague: "около, почти, более, больше, менее, меньше, несколько, одну, один, близько, майже, понад, менше, кілька, " +
			"декілька",
		units:  "с, сек*, м, мин*, хв*, ч, час*, годин*, д, день, дн*, нед*, тиж*, мес*, міс*",
		years:  "г, год, года, лет, р, рік, рок*, л, году",
		last:   "прошл*, минул*",
		idioms: "сейчас, только что, сегодня, вчера, позавчера, зараз, щойно, сьогодні, вчора, учора, позавчора, торік",
	},
	{ // Lithuanian and Latvian
		before: "prieš, pirms",
		vague:  "apie, kelias, mažiau nei, apmēram, dažām, mazāk par",
		units:  "sek*, min*, val*, st, stund*, d, dien*, sav*, ned*, mėn*, mēn*",
		years:  "m, met*, g, gad*",
		last:   "praėjus*, pagāj*, pag",
		idioms: "dabar, šiandien, vakar, užvakar, tagad, šodien, aizvakar",
	},
	{ // Hungarian
		after:     "ezelőtt",
		vague:     "egy, néhány, körülbelül, kevesebb mint",
		units:     "másodperc*, perc*, ór*, nap*, hét*, hónap*",
		years:     "év*",
		pastUnits: "másodperce, perce, órája, napja, hete, hónapja, éve",
		last:      "előző",
		idioms:    "épp most, tegnap, tegnapelőtt",
	},
	{ // Greek
		before: "πριν, πριν από",
		after:  "πριν",
		vague:  "ένα, ένας, έναν, μία, μια, λίγα, περίπου, λιγότερο από",
		units:  "δευτ*, λεπ*, ώρ*, ημέρ*, μέρ*, εβδ*, μήν*, ώ, ημ",
		years:  "έτος, έτη, χρόν*",
		last:   "προηγ*",
		idioms: "τώρα, μόλις τώρα, σήμερα, χθες, προχθές, πέρσι",
	},
	{ // Turkish
		after:  "önce",
		vague:  "bir, birkaç, yaklaşık",
		units:  "sn, saniye, dk, dakika, sa, saat, gün, hf, hafta, ay, dakikadan az",
		years:  "yıl, sene",
		last:   "geçen",
		idioms: "şimdi, az önce, bugün, dün, evvelsi gün",
	},
	{ // Indonesian and Malay
		after: "lalu, yang lalu, yang lepas",
		vague: "beberapa, sekitar, kurang dari",
		units: "dtk, detik, saat, mnt, menit, minit, semenit, jam, sejam, h, hari, sehari, mgg, minggu, seminggu, bln, bulan, " +
			"sebulan, min, seminit, mgu",
		years:  "thn, tahun, setahun", //nolint:misspell // Indonesian
		last:   "lepas",
		idioms: "sekarang, baru saja, hari ini, kemarin, kemarin dulu, semalam, kelmarin",
	},
	{ // Vietnamese
		before: "cách đây",
		after:  "trước",
		vague:  "một, vài, khoảng, hơn, dưới",
		units:  "giây, phút, giờ, tiếng, ngày, tuần, tháng",
		years:  "năm",
		idioms: "bây giờ, vừa xong, hôm nay, hôm qua, hôm kia, năm ngoái",
	},
	{ // Thai
		after:  "ที่แล้ว, ที่ผ่านมา, ก่อน",
		vague:  "เมื่อ, ประมาณ, ไม่กี่, น้อยกว่า",
		units:  "วินาที, นาที, ชั่วโมง, ชม, วัน, สัปดาห์, เดือน",
		years:  "ปี",
		idioms: "ขณะนี้, เมื่อสักครู่, วันนี้, เมื่อวาน, เมื่อวานซืน",
	},
	{ // Hindi
		after:  "पहले",
		vague:  "एक, कुछ, लगभग, कुछ ही",
		units:  "सेकंड, सेकेंड, मिनट, घंट*, दिन, सप्ताह, हफ़्त*, हफ्त*, माह, महीन*, क्षण",
		years:  "वर्ष, साल",
		last:   "पिछल*",
		idioms: "अभी, आज, कल, बीता कल, परसों",
	},
	{ // Arabic
		before: "منذ, قبل",
		vague:  "حوالي, بضع, أقل من, أكثر من, واحد, واحدة",
		units:  "ثاني*, ثوان*, دقيق*, دقائق, ساع*, يوم*, أيام, أسبوع*, أسابيع, شهر*, أشهر, الأسبوع, الشهر",
		years:  "سن*, عام*, أعوام, السنة",
		last:   "الماضي*",
		idioms: "الآن, اليوم, أمس, أول أمس",
	},
	{ // Persian
		after:  "پیش, قبل",
		vague:  "یک, چند, حدود, کمتر از",
		units:  "ثانیه, دقیقه, ساعت, روز, هفته, ماه, هفتهٔ",
		years:  "سال",
		last:   "گذشته",
		idioms: "اکنون, امروز, دیروز, پریروز",
	},
	{ // Hebrew
		before: "לפני",
		vague:  "מספר, כמה, כ־, פחות, שתי",
		units:  "שניי*, שניות, דק*, שע*, יום, יומיים, ימים, שבוע*, חודש*, כשע*, כחודש, מדקה, השבוע, החודש",
		years:  "שנה, שנתיים, שנים, כשנה, כשנתיים, השנה",
		last:   "שעבר*",
		idioms: "עכשיו, היום, אתמול, שלשום",
	},
	{ // Chinese and Japanese
		after:  "前, 以前, 之前",
		vague:  "约, 約, 大约, 大約, 不到, 几, 幾, 数, 半, 一, 两, 兩, 三, 少於",
		units:  "秒, 秒钟, 秒鐘, 分, 分钟, 分鐘, 小时, 小時, 个小时, 個小時, 時間, 天, 日, 周, 週, 週間, 星期, 月, 个月, 個月, か月, ヶ月, カ月, ヵ月, ケ月",
		years:  "年",
		idioms: "现在, 現在, 刚刚, 剛剛, 今天, 昨天, 前天, 上周, 上週, 上个月, 上個月, 去年, たった今, 今日, 昨日, 一昨日, 先週, 先月, 昨年",
	},
	{ // Korean
		after:  "전",
		vague:  "약, 몇, 한",
		units:  "초, 분, 시간, 일, 하루, 주, 주일, 달, 개월",
		years:  "년",
		idioms: "지금, 방금, 방금 전, 오늘, 어제, 그저께, 지난주, 지난달, 작년",
	},
}
