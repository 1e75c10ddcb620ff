package network

import "strings"

// NamePattern is a host name in lower case, or "*" followed by a suffix. The
// star spans any number of labels and may be empty: "*.a.com" leaves out
// "a.com", while "*a.com" covers it and "evila.com" too.
type NamePattern string

// NormalName lower-cases a host name and drops a trailing dot.
func NormalName(name string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".")
}

// Suffix returns what follows the star, and whether there is one.
func (p NamePattern) Suffix() (string, bool) { return strings.CutPrefix(string(p), "*") }

// Matches reports whether the pattern covers the name.
func (p NamePattern) Matches(name string) bool {
	if suffix, wild := p.Suffix(); wild {
		return name != "" && strings.HasSuffix(name, suffix)
	}
	return name == string(p)
}

// Covers reports whether p matches every name that q does.
func (p NamePattern) Covers(q NamePattern) bool {
	suffix, wild := p.Suffix()
	other, _ := q.Suffix()
	return p == q || wild && strings.HasSuffix(other, suffix)
}

// Example returns a name that the pattern matches and no narrower one does.
func (p NamePattern) Example() string {
	if suffix, wild := p.Suffix(); wild {
		return "any-other-name" + suffix
	}
	return string(p)
}
