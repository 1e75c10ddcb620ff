// Package redact keeps the values that a plan marks sensitive out of reports.
package redact

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Mask stands in for a sensitive value.
const Mask = "(sensitive)"

// vocabulary holds words that are in reports whatever a plan says. Terraform
// marks a whole set of rules when one field of one is sensitive, and masking
// "allow" everywhere would hide nothing.
var vocabulary = []string{
	"allow", "deny", "inbound", "outbound", "tcp", "udp", "icmp", "any", "none", "internet", "virtualnetwork",
	"true", "false", "enabled", "disabled", "default", "0.0.0.0/0",
}

// anywhere is the length from which a secret is masked inside a longer word too.
const anywhere = 8

// Redactor masks a set of secrets, in any letter case.
type Redactor struct {
	// long holds the long secrets by their first bytes, and short the others.
	long  map[string][]string
	short map[string]bool
	// ranges are the secrets that are addresses. A counter-example picks an
	// address from inside a range, which would give the range away.
	ranges []netip.Prefix
	ports  map[uint16]bool
}

// New returns a redactor for the secrets.
func New(secrets []string) *Redactor {
	r := &Redactor{long: map[string][]string{}, short: map[string]bool{}, ports: map[uint16]bool{}}
	for _, secret := range secrets {
		secret = lower(strings.TrimSpace(secret))
		if slices.Contains(vocabulary, secret) {
			continue
		}
		// Reports print regions without their spaces.
		for _, form := range slices.Compact([]string{secret, strings.ReplaceAll(secret, " ", "")}) {
			if len(form) >= anywhere {
				r.long[form[:anywhere]] = append(r.long[form[:anywhere]], form)
			} else if len(form) > 1 {
				r.short[form] = true
			}
		}
		r.addNumbers(secret)
	}
	for _, forms := range r.long {
		slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })
	}
	return r
}

func (r *Redactor) addNumbers(secret string) {
	if prefix, err := netip.ParsePrefix(secret); err == nil && prefix.Bits() > 0 {
		r.ranges = append(r.ranges, prefix.Masked())
	}
	for bound := range strings.SplitSeq(secret, "-") {
		if addr, err := netip.ParseAddr(bound); err == nil {
			r.ranges = append(r.ranges, netip.PrefixFrom(addr, addr.BitLen()))
		}
	}
	if first, last, _ := strings.Cut(secret, "-"); len(secret) <= len("65535-65535") {
		for _, bound := range []string{first, last} {
			if port, err := strconv.ParseUint(bound, 10, 16); err == nil {
				r.ports[uint16(port)], r.short[bound] = true, len(bound) > 1
			}
		}
	}
}

// lower folds ASCII only, so that offsets stay the same.
func lower(text string) string {
	b := []byte(text)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}

var addresses = regexp.MustCompile(`\b\d{1,3}(?:\.\d{1,3}){3}\b|[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){2,7}`)

// Text returns the text with every secret masked.
func (r *Redactor) Text(text string) string {
	if len(r.long)+len(r.short) == 0 {
		return text
	}
	folded := lower(text)
	var b strings.Builder
	for i := 0; i < len(text); {
		if n := r.secretAt(folded, i); n > 0 {
			b.WriteString(Mask)
			i += n
		} else {
			b.WriteByte(text[i])
			i++
		}
	}
	if r.ranges == nil {
		return b.String()
	}
	return addresses.ReplaceAllStringFunc(b.String(), func(found string) string {
		addr, err := netip.ParseAddr(found)
		if err == nil && slices.ContainsFunc(r.ranges, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			return Mask
		}
		return found
	})
}

// secretAt returns the length of the secret that starts at i, or 0.
func (r *Redactor) secretAt(text string, i int) int {
	rest := text[i:]
	if len(rest) >= anywhere {
		for _, secret := range r.long[rest[:anywhere]] {
			if strings.HasPrefix(rest, secret) {
				return len(secret)
			}
		}
	}
	// A short secret counts only as a word of its own, and not as a step of an
	// address such as azurerm_subnet.web or 10.0.0.22.
	if i > 0 && (isWord(text[i-1]) || text[i-1] == '.' || text[i-1] == '[') {
		return 0
	}
	for n := min(anywhere-1, len(rest)); n > 1; n-- {
		endsWord := n == len(rest) || !isWord(rest[n]) && (rest[n] != '.' || n+1 == len(rest) || rest[n+1] < '0' || rest[n+1] > '9')
		if endsWord && r.short[rest[:n]] {
			return n
		}
	}
	return 0
}

func isWord(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' }

// Port returns the port, or 0 if it is a secret or an edge of one.
func (r *Redactor) Port(port uint16) uint16 {
	if r.ports[port] {
		return 0
	}
	return port
}
