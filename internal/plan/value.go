package plan

import (
	"bytes"
	"slices"
	"strings"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds. JSON does not tell a list from a set, or a map from an object.
const (
	Unknown Kind = iota
	Null
	Bool
	Number
	String
	Array
	Map
)

// Value is a value in a plan with its unknown and sensitive marks merged in.
type Value struct {
	Kind Kind
	// Sensitive is set on a marked value and on everything inside it.
	Sensitive bool
	// Partial is set on an array or map that holds an unknown at some depth.
	Partial bool
	// Name is the value's key in the map that holds it.
	Name string
	// Text is a string, or a number or bool as JSON writes it.
	Text string
	// Elems holds an array's elements, or a map's in the order of their names.
	Elems []Value
}

// IsKnown reports whether the value is known at every depth.
func (v *Value) IsKnown() bool { return v.Kind != Unknown && !v.Partial }

// IsEmpty reports whether the value is one that providers put in place of null.
func (v *Value) IsEmpty() bool {
	switch v.Kind {
	case Unknown:
		return false
	case Bool:
		return v.Text == "false"
	case Number:
		return v.Text == "0"
	default:
		return v.Text == "" && len(v.Elems) == 0
	}
}

// Find returns the index in Elems of a map's field.
func (v *Value) Find(name string) (int, bool) {
	if v.Kind != Map {
		return 0, false
	}
	low, high := 0, len(v.Elems)
	for low < high {
		if mid := (low + high) / 2; v.Elems[mid].Name < name {
			low = mid + 1
		} else {
			high = mid
		}
	}
	return low, low < len(v.Elems) && v.Elems[low].Name == name
}

// Field returns a map's field. It returns nil if there is none, or if v is nil.
func (v *Value) Field(name string) *Value {
	if v == nil {
		return nil
	}
	if i, ok := v.Find(name); ok {
		return &v.Elems[i]
	}
	return nil
}

// Same reports whether the plan shows two values alike, unknowns included.
func (v *Value) Same(other *Value) bool {
	if v.Kind != other.Kind || v.Text != other.Text || len(v.Elems) != len(other.Elems) {
		return false
	}
	for i := range v.Elems {
		if v.Elems[i].Name != other.Elems[i].Name || !v.Elems[i].Same(&other.Elems[i]) {
			return false
		}
	}
	return true
}

func (v *Value) isTrue() bool { return v != nil && v.Kind == Bool && v.Text == "true" }

func (v *Value) holdsTrue() bool {
	for i := range v.Elems {
		if v.Elems[i].holdsTrue() {
			return true
		}
	}
	return v.isTrue()
}

func (v *Value) sortFields() {
	slices.SortStableFunc(v.Elems, func(a, b Value) int { return strings.Compare(a.Name, b.Name) })
}

// markUnknown lays an after_unknown tree over the value. Terraform leaves an
// unknown field out of the value and writes null for an unknown element.
func (v *Value) markUnknown(marks *Value) {
	if !marks.holdsTrue() {
		return
	}
	if v.Kind == Null && marks.Kind != Bool {
		v.Kind = marks.Kind
	}
	if marks.Kind == Bool || marks.Kind != v.Kind {
		*v = Value{Name: v.Name}
		return
	}
	v.Partial = true
	if v.Kind == Array {
		for i := range marks.Elems {
			if i == len(v.Elems) {
				v.Elems = append(v.Elems, Value{Kind: Null})
			}
			v.Elems[i].markUnknown(&marks.Elems[i])
		}
		return
	}
	merged := make([]Value, 0, len(v.Elems)+len(marks.Elems))
	rest := v.Elems
	for i := range marks.Elems {
		mark := &marks.Elems[i]
		if !mark.holdsTrue() {
			continue
		}
		for len(rest) > 0 && rest[0].Name < mark.Name {
			merged, rest = append(merged, rest[0]), rest[1:]
		}
		field := Value{Kind: Null, Name: mark.Name}
		if len(rest) > 0 && rest[0].Name == mark.Name {
			field, rest = rest[0], rest[1:]
		}
		field.markUnknown(mark)
		merged = append(merged, field)
	}
	merged = append(merged, rest...)
	v.Elems = merged
}

// markSensitive lays a sensitivity tree over the value. Where the two differ in
// shape, the whole value is marked.
func (v *Value) markSensitive(marks *Value) {
	switch {
	case !marks.holdsTrue():
	case marks.Kind == Map && v.Kind == Map:
		for i := range marks.Elems {
			if field := v.Field(marks.Elems[i].Name); field != nil {
				field.markSensitive(&marks.Elems[i])
			}
		}
	case marks.Kind == Array && v.Kind == Array && len(marks.Elems) == len(v.Elems):
		for i := range marks.Elems {
			v.Elems[i].markSensitive(&marks.Elems[i])
		}
	default:
		v.markAllSensitive()
	}
}

func (v *Value) markAllSensitive() {
	v.Sensitive = true
	for i := range v.Elems {
		v.Elems[i].markAllSensitive()
	}
}

// lazyValue is a value and its marks as slices of the input.
type lazyValue struct {
	raw, unknown, sensitive []byte
	decoded                 *Value
}

func (l *lazyValue) get() *Value {
	if l.decoded == nil {
		l.decoded = parseValue(l.raw)
		if mayMark(l.unknown) {
			l.decoded.markUnknown(parseValue(l.unknown))
		}
		if mayMark(l.sensitive) {
			l.decoded.markSensitive(parseValue(l.sensitive))
		}
	}
	return l.decoded
}

// mayMark spares the decoding of the many mark trees that mark nothing.
func mayMark(marks []byte) bool { return bytes.Contains(marks, []byte("true")) }
