package addrs

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

type keyKind uint8

const (
	noKey keyKind = iota
	intKey
	stringKey
)

// Key selects an instance: by number under count, by string under for_each, or
// not at all. Keys are comparable, and the zero value is [NoKey].
type Key struct {
	kind   keyKind
	number int
	text   string
}

// NoKey is the key of the only instance of a block that does not repeat.
var NoKey Key

// IntKey returns the key of an instance made by count.
func IntKey(n int) Key { return Key{kind: intKey, number: n} }

// StringKey returns the key of an instance made by for_each.
func StringKey(s string) Key { return Key{kind: stringKey, text: s} }

// Int returns the index of an instance made by count.
func (k Key) Int() (int, bool) { return k.number, k.kind == intKey }

// Text returns the key of an instance made by for_each.
func (k Key) Text() (string, bool) { return k.text, k.kind == stringKey }

// Compare orders keys, numbers by their value.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.number, other.number), cmp.Compare(k.text, other.text))
}

// String returns the key with its brackets, or nothing for [NoKey].
func (k Key) String() string {
	switch k.kind {
	case intKey:
		return "[" + strconv.Itoa(k.number) + "]"
	case stringKey:
		return "[" + quote(k.text) + "]"
	default:
		return ""
	}
}

// quote writes an HCL string literal, which differs from Go's in its escapes.
func quote(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for i, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\r':
			out.WriteString(`\r`)
		case r == '\t':
			out.WriteString(`\t`)
		case (r == '$' || r == '%') && strings.HasPrefix(s[i+1:], "{"):
			out.WriteRune(r)
			out.WriteRune(r)
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			fmt.Fprintf(&out, `\U%08x`, r)
		}
	}
	out.WriteByte('"')
	return out.String()
}
