package volatile

import (
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/internal/discover"
)

// maxNesting is how deep a URL may stand in the parameters of others, as that of an image does in a proxy's.
const maxNesting = 2

// steadyURLs takes out of each URL in a line the parts that its site makes anew for a visit.
func steadyURLs(line string) string {
	var steady strings.Builder
	for line != "" {
		end := wordEnd(line)
		if word := line[:end]; strings.Contains(word, "/") {
			steady.WriteString(steadyURL(word, 0))
		} else {
			steady.WriteString(word)
		}
		next := min(end+1, len(line))
		steady.WriteString(line[end:next])
		line = line[next:]
	}
	return steady.String()
}

// wordEnd finds the end of a URL in Markdown or JSON. Parentheses that it has opened itself belong to it.
func wordEnd(text string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == ' ', c == '"', c == '<', c == '>', c == ']', c == '(' && i == 0, c == ')' && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return len(text)
}

var (
	mediaFile = regexp.MustCompile(`(?i)\.(avif|bmp|gif|heic|ico|jpe?g|jxl|png|svg|tiff?|webp|m3u8|m4a|mov|mp3|mp4|ogg|webm)$`)
	// encodedParens are how Markdown writes those of a session in an ASP.NET path.
	encodedParens = strings.NewReplacer("%28", "(", "%29", ")")
)

func steadyURL(u string, nesting int) string {
	u, fragment, _ := strings.Cut(u, "#")
	path, query, _ := strings.Cut(u, "?")
	path = discover.WithoutPathSession(encodedParens.Replace(path))
	if strings.HasSuffix(path, "/cdn-cgi/l/email-protection") {
		fragment = revealAddress(fragment)
	}
	var params []param
	for text := range strings.SplitSeq(strings.ReplaceAll(query, "&amp;", "&"), "&") {
		if text != "" {
			params = append(params, parseParam(text))
		}
	}
	signed := slices.ContainsFunc(params, param.isSignature)
	isMedia := len(params) > 0 && mediaFile.MatchString(path)
	kept := []string{path}
	for _, p := range params {
		if p.isPerVisit() || signed && p.isOfSignature() || isMedia && (isMoment(p.value) || isRandom(p.value)) {
			continue
		}
		if nesting < maxNesting && strings.Contains(p.value, "/") {
			p.value = steadyURL(p.value, nesting+1)
		}
		kept = append(kept, p.name+"="+p.value)
	}
	return strings.Join(kept, "&") + "#" + fragment
}

// param has its name in lowercase, and its value decoded. One that is only a value has no name.
type param struct{ name, value string }

func parseParam(text string) param {
	name, value, hasName := strings.Cut(text, "=")
	if !hasName {
		name, value = "", text
	}
	if decoded, err := url.PathUnescape(value); err == nil {
		value = decoded
	}
	return param{strings.ToLower(name), value}
}

var (
	// secretName is that of a session, a nonce or a signature. It may also name a page, and so its value must look random.
	secretName = regexp.MustCompile(`nonce|csrf|xsrf|token|sess|` +
		`^(s|sectok|tok|jwt|form_?key|[a-z]?sid|_?csrt|link_?hash|auth|ticket|state)$|` +
		`^_*(request|req|trace|tracking|visit|visitor|impression|search|ref|correlation)[_-]?id$`)
	signatureName = regexp.MustCompile(`(^|[_-])(sig|sign|signature|hmac|mac)$|` +
		`^(s|st|oh|hm|md5|hdnts|verify|auth_key|wssecret|txsecret|_*token_*)$`)
	// termsName goes with a signature, and says who has signed, and for how long.
	termsName = regexp.MustCompile(`^(x-amz-|x-goog-|x-oss-|q-|_nc_)|access_?(key_?)?id$|` +
		`^(expires?|expiry|policy|key-pair-id|keyname|sk(oid|tid|t|e|s|v)|oe|ex|is|wstime|txtime)$`)
	// clockName is given the time of the visit, to get past caches or to expire.
	clockName = regexp.MustCompile(`^(|_+|_?t|_?ts|timestamp|cb|nocache|cache_?bust(er)?|rnd|rand|random|qid|exp|expires?)$`)
	moment    = regexp.MustCompile(`^([12]\d{9}(\d{3})?(\.\d+)?|0\.\d{8,}|20\d\d-?\d\d-?\d\dT[\d:.]+Z)$`)
)

func (p param) isPerVisit() bool {
	return discover.IsOfVisit(p.name) || p.isSignature() ||
		isRandom(p.value) && secretName.MatchString(p.name) || isMoment(p.value) && clockName.MatchString(p.name)
}

func (p param) isSignature() bool {
	return strings.HasSuffix(p.name, "signature") || isRandom(p.value) && signatureName.MatchString(p.name)
}

func (p param) isOfSignature() bool { return termsName.MatchString(p.name) || isMoment(p.value) }

func isMoment(value string) bool { return moment.MatchString(value) }

// isRandom tells a value that was drawn or hashed from a small number, a word, a slug or a file's name.
func isRandom(value string) bool {
	const shortest, longest = 6, 20 // of a hex token, and of a word
	if strings.Trim(value, "0123456789") == "" {
		return len(value) >= 9
	}
	if strings.Trim(value, "0123456789abcdefABCDEF") == "" {
		return len(value) >= shortest
	}
	turns, run, longestRun := 0, 0, 0
	for i := range len(value) {
		switch class := classOf(value[i]); {
		case class == 0:
			run = 0
		case run > 0 && class != classOf(value[i-1]):
			turns++
			fallthrough
		default:
			run++
			longestRun = max(longestRun, run)
		}
	}
	return len(value) >= 8 && turns >= 3 && 8*turns >= len(value) || longestRun > longest
}

// classOf returns the first character of the class that c is in, or 0 if it is no letter or digit.
func classOf(c byte) byte {
	switch {
	case '0' <= c && c <= '9':
		return '0'
	case 'A' <= c && c <= 'Z':
		return 'A'
	case 'a' <= c && c <= 'z':
		return 'a'
	default:
		return 0
	}
}

// revealAddress reads a mail address that Cloudflare has hidden under a random key, which is its first byte.
func revealAddress(hidden string) string {
	address, err := hex.DecodeString(hidden)
	if err != nil || len(address) == 0 {
		return hidden
	}
	for i := range address[1:] {
		address[i+1] ^= address[0]
	}
	return string(address[1:])
}
