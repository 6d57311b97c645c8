package cli

import (
	"os/exec"
	"testing"
)

func TestTerminalsGetOnlyText(t *testing.T) {
	for text, want := range map[string]string{
		"plain ü 磨":          "plain ü 磨",
		"\x1b]0;title\a":     `\x1b]0;title\a`,
		"a\u009b2Jb":         `a\u009b2Jb`,
		"gpj.\u202eexe":      `gpj.\u202eexe`,
		"over\rwritten\nrow": `over\rwritten\nrow`,
	} {
		if got := oneLine(text); got != want {
			t.Errorf("oneLine(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestShellWordsComeBackWhole(t *testing.T) {
	for _, word := range []string{"plain", "", "two words", "it's", `it's "$HOME"`, "`id`", "$(id)", "a&b;c", "*", "~", "!", `back\slash`, "line\nbreak"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+shellWord(word)).Output()
		if err != nil || string(got) != "["+word+"]" {
			t.Errorf("%q came back as %s, %v", word, got, err)
		}
	}
}

func TestRoughly(t *testing.T) {
	for seconds, want := range map[float64]string{0.26: "0.3s", 75.9: "1m15s", 3 * 3600: "3h00m", 5e5: "6 days", 1e12: "11574074 days"} {
		if got := roughly(seconds); got != want {
			t.Errorf("roughly(%g) = %q, want %q", seconds, got, want)
		}
	}
}
