package policy

import (
	"fmt"
	"strings"
	"testing"
)

func TestParsePorts(t *testing.T) {
	for list, want := range map[string]string{
		"443,6000-6010":   "[443 6000-6010]",
		"22 , 80 - 81":    "[22 80-81]",
		"0-65535":         "[0-65535]",
		"":                "is not a port",
		"443,":            "is not a port",
		"1-2-3":           "is not a port",
		"+80":             "is not a port",
		"65536":           "out of range",
		"1-9999999999999": "out of range",
		"81-80":           `write "80-81"`,
	} {
		ranges, err := ParsePorts(list)
		if got := fmt.Sprint(ranges, err); !strings.Contains(got, want) {
			t.Errorf("ParsePorts(%q) = %s, want %s", list, got, want)
		}
	}
}

func TestParseWords(t *testing.T) {
	if got, err := ParseProtocol("Tcp"); got != TCP || err != nil {
		t.Errorf(`ParseProtocol("Tcp") = %q, %v`, got, err)
	}
	if _, err := ParseMode("pivto"); err == nil || !strings.Contains(err.Error(), `did you mean "pivot"?`) {
		t.Errorf(`ParseMode("pivto") gave %v`, err)
	}
	if _, err := ParseMode(""); err == nil || !strings.Contains(err.Error(), `use "routed" or "pivot"`) {
		t.Errorf(`ParseMode("") gave %v`, err)
	}
}
