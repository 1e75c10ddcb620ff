package redact

import (
	"strings"
	"testing"
)

func isResource(address string) bool {
	return address == `azurerm_subnet.production["web"]` || address == "azurerm_virtual_network.main"
}

func TestText(t *testing.T) {
	for _, c := range []struct{ name, secrets, text, want string }{
		{"no secrets", "", "10.0.0.1 is web", "10.0.0.1 is web"},
		{"any case", "Zebra-Rule", "rule ZEBRA-rule denies", "rule # denies"},
		{"a long one inside a word", "hunter2000", "sthunter2000x.blob", "st#x.blob"},
		{"a short one only as a word", "web", "web, website, cobweb, st.web.net", "#, website, cobweb, st.#.net"},
		{"a region without its space", "UAE North", "is in uaenorth", "is in #"},
		{"escaped in quotes", `say "hi"`, `rule "say \"hi\""`, `rule "#"`},
		{"two that overlap", "abcdefgh|efghijkl", "abcdefghijkl", "#"},
		{"one that starts another", "abcdefgh|abcdefghij", "abcdefghij abcdefghi", "# #i"},
		{"words that every report has", "Allow|*|Inbound|0.0.0.0/0", "allow * inbound 0.0.0.0/0 10.0.0.1", "allow * inbound 0.0.0.0/0 10.0.0.1"},
		{"a number that is part of another", "22|24", "port 22, 10.22.0.22/24, rule[22], 220", "port #, 10.22.0.22/24, rule[22], 220"},
		{"the edges of a range of ports", "6000-6010", "6000 to 6010, not 6005", "# to #, not 6005"},
		{"an address in a range", "10.1.0.0/16", "10.1.7.4 -> 10.2.0.4:443", "# -> 10.2.0.4:443"},
		{"an address between two", "10.1.0.5-10.1.0.9", "10.1.0.7 10.1.0.10", "# 10.1.0.10"},
		{"a prefix at the edge of a range", "10.1.0.0/16", "10.1.0.0/24 10.1.7.0/24 10.0.0.0/8", "# 10.1.7.0/24 10.0.0.0/8"},
		{"an address written another way", "FD00:0:0:1::/64", "fd00:0:0:1::4 fd00:0:0:2::4", "# fd00:0:0:2::4"},
		{"a resource's address", "production|web", `azurerm_subnet.production["web"].id is web`, `azurerm_subnet.production["web"].id is #`},
		{"a name that follows an address", "web", `azurerm_virtual_network.main.subnet["web"]`, `azurerm_virtual_network.main.subnet["#"]`},
		{"one that looks like an address", "my_pass.word", "is my_pass.word", "is #"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := New(strings.Split(c.secrets, "|"), isResource).Text(c.text)
			if want := strings.ReplaceAll(c.want, "#", Mask); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestHidesPort(t *testing.T) {
	r := New([]string{"22", "6000-6010", "2027-03-01", "rule-443"}, isResource)
	for port, want := range map[uint16]bool{22: true, 6000: true, 6010: true, 6005: false, 2027: false, 443: false} {
		if got := r.HidesPort(port); got != want {
			t.Errorf("port %d: got %v, want %v", port, got, want)
		}
	}
}

func FuzzSecretNeverShows(f *testing.F) {
	f.Add("correct horse", "the password is ", ".")
	f.Add("10.0.0.0/8", "1", "0")
	f.Add("abababab", "ab", "a")
	f.Add("a.b[\"c\"].d", "x.", "\xff")
	f.Fuzz(func(t *testing.T, secret, before, after string) {
		secret = strings.TrimSpace(secret)
		r := New([]string{secret}, func(string) bool { return false })
		got := r.Text(before + secret + after)
		if len(r.long) == 0 || len(secret) < anywhere {
			return
		}
		for piece := range strings.SplitSeq(got, Mask) {
			if strings.Contains(lower(piece), lower(secret)) {
				t.Errorf("%q shows in %q", secret, got)
			}
		}
	})
}
