package lexicon

import "strings"

// Labels are whole phrases that stand alone or before a colon.
type Labels map[string]bool

func labels(phrases string) Labels {
	set := make(Labels)
	for _, phrase := range list(phrases) {
		set[phrase] = true
	}
	return set
}

//nolint:misspell // they are not all English
var (
	// TeaserLabels lead from a story to another.
	TeaserLabels = labels(`read more, read also, also read, read next, read, related, related article, related story, related post, more
		don't miss, don’t miss, recommended, watch, lire aussi, à lire aussi, a lire aussi, à lire également, a lire également
		lire également, à lire, à voir aussi, sur le même sujet, lesen sie auch, lesen sie dazu, lesen sie hier, lies auch
		auch interessant, auch lesen, mehr zum thema, mehr dazu, passend dazu, lesetipp, lee también, lea también, leer más, lee más
		te puede interesar, le puede interesar, también te puede interesar, leia também, leia mais, veja também, leggi anche
		potrebbe interessarti, lees ook, lees meer, czytaj także, czytaj też, czytaj również, czytaj więcej, zobacz także, zobacz też
		läs också, läs mer, les også, læs også, lue myös, čtěte také, citește și, baca juga, ayrıca okuyun, διαβάστε επίσης
		читайте также, читайте також, 相关阅读, 延伸阅读, 延伸閱讀, 相关新闻, 相關新聞, 関連記事, 관련기사`)
	// CreditLabels credit a picture or an editor.
	CreditLabels = labels(`photo, photos, photograph, photo credit, image credit, image source, credit, foto, fotos, bild, bildquelle
		bildrechte, fotocredit, crédit, crédits, crédit photo, crédito, créditos, imagen, imagem, beeld, fot, zdjęcie, kuva, фото
		图片来源, 写真, 责任编辑, 責任編輯, 责编, 编辑`)

	// FactLabels name one fact of a product, a job, a flat, a recipe or an event.
	FactLabels = labels(`price, sku, model, brand, manufacturer, weight, dimensions, size, color, colour, material, materials, capacity
		width, height, length, depth, warranty, guarantee, availability, condition, isbn, ean, pages, publisher, mileage, year, fuel
		salary, pay, compensation, location, contract, contract type, job type, employment type, hours, department, closing date, deadline
		start date, experience, rent, deposit, bedrooms, bathrooms, rooms, floor, area, property type, tenure, available from, furnished
		prep time, cook time, total time, servings, serves, yield, calories, when, where, venue, date, time, doors, tickets, cost, duration
		preis, artikelnummer, marke, hersteller, gewicht, maße, größe, farbe, gehalt, standort, ort, arbeitszeit, vertragsart
		bewerbungsfrist
		kaltmiete, warmmiete, nebenkosten, kaution, zimmer, wohnfläche, baujahr, etage, portionen, zubereitungszeit, beginn, einlass
		eintritt
		prix, référence, marque, poids, taille, couleur, matière, salaire, lieu, contrat, loyer, surface, pièces, chambres
		préparation, cuisson
		precio, marca, peso, talla, salario, ubicación, contrato, jornada, superficie, habitaciones, baños, lugar, fecha
		prezzo, colore, stipendio, sede, prijs, merk, kleur, salaris, locatie, cena, waga, kolor, wynagrodzenie, lokalizacja, powierzchnia
		цена, артикул, бренд, вес, цвет, размер, зарплата, площадь, этаж, 价格, 品牌, 型号, 重量, 尺寸, 颜色, 薪资, 工作地点, 面积, 户型
		価格, サイズ, 素材, 給与, 勤務地, 雇用形態, 賃料, 間取り`)
	// FactHeadings head a list of such facts.
	FactHeadings = labels(`specifications, specification, specs, tech specs, technical specifications, technical details, technical data
		product details, product specifications, product information, additional information, key facts, key features, dimensions
		technische daten, produktdetails, eigenschaften, caractéristiques, fiche technique, especificaciones, características
		specifiche, scheda tecnica, specificaties, specyfikacja, dane techniczne, характеристики, 规格参数, 商品参数, 仕様`)
	// Ingredients head the list of a recipe.
	Ingredients = labels(`ingredients, zutaten, ingrédients, ingredientes, ingredienti, ingrediënten, składniki, ingredienser, ингредиенты
		υλικά, malzemeler, 材料, 用料, 食材, 재료`)
	recipeLabels = labels(`prep time, cook time, total time, servings, serves, yield, calories, portionen, zubereitungszeit, cuisson`)
)

// IsRecipeFact reports whether a line is a recipe's label and its number, which need no colon between them: "Prep time 15 mins".
func IsRecipeFact(line string) bool {
	const longestLabel = 20
	end := strings.IndexAny(line[:min(len(line), longestLabel)], "0123456789")
	return end > 0 && recipeLabels[strings.ToLower(strings.TrimSpace(line[:end]))]
}
