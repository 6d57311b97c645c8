package discover

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/fetchmill/fetchmill/jobs"
)

// Intent is what a POST means to do, as far as its address and body show. Of two, the greater counts.
type Intent int

// The intents.
const (
	IntentUnknown Intent = iota
	IntentRead
	// IntentMayAct has a verb that names a new view as often as a change, and nothing that it would change.
	IntentMayAct
	IntentAct
)

var (
	// readVerbs outrank a weak verb in the same name, as in "archive_load_more". readNouns do not, as in "save_search".
	readVerbs = wordSet(`load loadmore get fetch browse find show paginate goto`)
	readNouns = wordSet(`graphql gql query queries search msearch ajax rpc list listing feed filter results more next page pager
		paging pagination scroll`)
	// placeVerbs far more often name a part of a site than an action.
	placeVerbs = wordSet(`archive new report watch block`)
	// vagueVerbs also name the round trip by which a server draws a page anew. They plainly act only on an object, as in "cart/update".
	vagueVerbs = wordSet(`update sync run set switch change resolve`)
	// operationParams name what a POST is to do, beside commandParams.
	operationParams = wordSet(`operationname operation_name __eventtarget __eventargument`)

	pagingParam = regexp.MustCompile(`^(?:.*(?:page|offset|cursor|continuation|pagination|paging)(?:number|num|no|nr|index|size|token)?|` +
		`paged|start|startrow|startindex|skip|limit|after|draw)$`)
	graphQLMutation = regexp.MustCompile(`(?m)(?:^|\})\s*mutation\b\s*\w*\s*[({@]`)
	graphQLQuery    = regexp.MustCompile(`^\s*(?:(?:query|fragment)\b[^{]*)?\{`)
	multipartField  = regexp.MustCompile(`form-data; name="([^"]*)"\r\n\r\n([^\r]*)`)
)

// IntentOf judges a POST by the first of these that tells: its GraphQL, the operation that it names, its path, and its asking for a page.
func IntentOf(u jobs.URL, body []byte) Intent {
	var ofGraphQL, ofOperation, ofPaging Intent
	for name, values := range postedParams(u, body) {
		key := strings.ToLower(name)
		for _, value := range values {
			switch {
			case key == "query" && graphQLMutation.MatchString(value):
				return IntentAct
			case key == "query" && graphQLQuery.MatchString(value):
				ofGraphQL = IntentRead
			case key == "_method" && !strings.EqualFold(value, "get") && !strings.EqualFold(value, "post"):
				return IntentAct
			case commandParams[key] || operationParams[key]:
				ofOperation = max(ofOperation, intentOfName(value, ""))
			}
		}
		if pagingParam.MatchString(strings.Join(wordsOf(name), "")) {
			ofPaging = IntentRead
		}
	}
	ofPath := intentOfPath(u)
	if ofOperation == IntentMayAct {
		ofOperation = max(ofOperation, ofPath)
	}
	return cmp.Or(ofGraphQL, ofOperation, ofPath, ofPaging)
}

// intentOfPath goes by the last segment that tells.
func intentOfPath(u jobs.URL) Intent {
	segments := append([]string{""}, addressOf(u).segments...)
	for i := len(segments) - 1; i > 0; i-- {
		if intent := intentOfName(segments[i], segments[i-1]); intent != IntentUnknown {
			return intent
		}
	}
	return IntentUnknown
}

// intentOfName judges an operation, or a segment of a path, whose object may be its parent.
func intentOfName(name, parent string) Intent {
	words := wordsOf(name)
	var verb force
	for _, word := range words {
		if !placeVerbs[word] && !vagueVerbs[word] {
			verb = max(verb, forceOfWord(word))
		}
	}
	has := func(set map[string]bool) bool {
		return slices.ContainsFunc(words, func(word string) bool { return set[word] })
	}
	switch {
	case verb == strongVerb:
		return IntentAct
	case has(readVerbs):
		return IntentRead
	case verb == weakVerb:
		return IntentAct
	case has(vagueVerbs) && (recordID.MatchString(parent) || slices.ContainsFunc(append(wordsOf(parent), words...), isChangeable)):
		return IntentAct
	case has(vagueVerbs):
		return IntentMayAct
	case has(readNouns):
		return IntentRead
	default:
		return IntentUnknown
	}
}

// isChangeable reports whether a word names something that a site keeps, or an action on such.
func isChangeable(word string) bool {
	one := strings.TrimSuffix(word, "s")
	return (objects[word] || objects[one] || one == "setting" || one == "preference" || strongVerbs[word]) && !readNouns[one]
}

// postedParams returns those of a request's query, and of a body that is JSON, at any depth, or a form.
func postedParams(u jobs.URL, body []byte) url.Values {
	params, _ := url.ParseQuery(queryOf(u)) // it keeps the pairs that are valid
	var document any
	if json.Unmarshal(body, &document) == nil {
		addMembers(params, "", document)
		return params
	}
	fields := multipartField.FindAllSubmatch(body, -1)
	for _, field := range fields {
		params.Add(string(field[1]), string(field[2]))
	}
	if fields == nil {
		form, _ := url.ParseQuery(string(body))
		for name, values := range form {
			params[name] = append(params[name], values...)
		}
	}
	return params
}

func addMembers(params url.Values, name string, value any) {
	text, _ := value.(string)
	params.Add(name, text)
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			addMembers(params, name, member)
		}
	case []any:
		for _, item := range value {
			addMembers(params, name, item)
		}
	}
}
