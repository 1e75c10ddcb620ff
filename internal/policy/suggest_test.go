package policy

import (
	"slices"
	"testing"
)

func TestSuggest(t *testing.T) {
	known := []string{
		"azurerm_subnet.web", "azurerm_subnet.app", "azurerm_subnet.app", "module.data.azurerm_subnet.database",
		"internet", "to", "pool[3]", "pool[2]", "pool[1]", "pool[0]",
	}
	for given, want := range map[string][]string{
		"azurerm_subnet.ap":       {"azurerm_subnet.app"},
		"Azurerm_Subnet.Web":      {"azurerm_subnet.web"},
		"azurerm_subnet.database": {"module.data.azurerm_subnet.database"},
		"intrenet":                {"internet"},
		"pool[9]":                 {"pool[0]", "pool[1]", "pool[2]"},
		"aws_vpc.main":            nil,
		"xy":                      nil,
		"":                        nil,
	} {
		if got := Suggest(given, known); !slices.Equal(got, want) {
			t.Errorf("Suggest(%q) = %q, want %q", given, got, want)
		}
	}
}
