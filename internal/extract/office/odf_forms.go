package office

import (
	"cmp"
	"strconv"
	"strings"
)

// readControls notes the state of a form's controls. Shapes in the text say where each stands.
func (r *odfReader) readControls(parent *element) {
	for e := range parent.elements() {
		var shown string
		switch e.name {
		case "form":
			r.readControls(e)
		case "checkbox":
			shown = checkBox(cmp.Or(e.attr("current-state"), e.attr("state")) == "checked") + " " + e.attr("label")
		case "radio":
			shown = checkBox(isTrue(cmp.Or(e.attr("current-selected"), e.attr("selected")))) + " " + e.attr("label")
		case "listbox":
			for option := range e.all("option") {
				if isTrue(option.attr("current-selected")) {
					shown += option.attr("label") + " "
				}
			}
		case "fixed-text":
			shown = e.attr("label")
		case "password", "hidden", "button":
		default:
			shown = cmp.Or(e.attr("current-value"), e.attr("value"))
		}
		r.controls[e.attr("id")] = strings.TrimSpace(shown)
	}
}

// fieldState returns what a check box or a drop-down list shows that came from Word.
func fieldState(mark *element) string {
	var entries []string
	parameters := map[string]string{}
	for parameter := range mark.all("param") {
		parameters[parameter.attr("name")] = parameter.attr("value")
		if parameter.attr("name") == "Dropdown_ListEntry" {
			entries = append(entries, parameter.attr("value"))
		}
	}
	if strings.HasSuffix(mark.attr("type"), "FORMCHECKBOX") {
		return checkBox(isTrue(parameters["Checkbox_Checked"]))
	}
	chosen, _ := strconv.Atoi(parameters["Dropdown_Selected"])
	return at(entries, chosen)
}
