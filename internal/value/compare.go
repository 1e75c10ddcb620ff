package value

import (
	"slices"
	"strings"
)

// Answer is a truth that may not be known yet.
type Answer uint8

// The answers.
const (
	Maybe Answer = iota
	Yes
	No
)

func answer(b bool) Answer {
	if b {
		return Yes
	}
	return No
}

// forAll returns the answer that all the alternatives share.
func (v *Value) forAll(ask func(*Value) Answer) Answer {
	first := ask(v.items[0])
	for _, item := range v.items[1:] {
		if first == Maybe || ask(item) != first {
			return Maybe
		}
	}
	return first
}

// IsNull answers whether the value is null after apply.
func (v *Value) IsNull() Answer {
	switch {
	case v.Has(NotNull) || v.kind == Template || v.kind == Symbol && v.attribute.NeverEmpty():
		return No
	case v.kind == OneOf:
		return v.forAll((*Value).IsNull)
	case v.IsUnknown():
		return Maybe
	default:
		return answer(v.kind == Null)
	}
}

// IsBlank answers whether the value is null or the empty string after apply.
func (v *Value) IsBlank() Answer {
	switch v.kind {
	case Opaque:
		return Maybe
	case Symbol:
		if v.attribute.NeverEmpty() {
			return No
		}
		return Maybe
	case Template:
		if slices.ContainsFunc(v.items, func(part *Value) bool { return part.IsBlank() == No }) {
			return No
		}
		return Maybe
	case OneOf:
		return v.forAll((*Value).IsBlank)
	default:
		return answer(v.kind == Null || v.kind == String && v.text == "")
	}
}

// Equal answers Terraform's == operator, for which types must match too.
func Equal(a, b *Value) Answer {
	switch {
	case a.kind == Null:
		return b.IsNull()
	case b.kind == Null:
		return a.IsNull()
	case a.IsUnknown() && b.IsUnknown() && a.Identity() == b.Identity():
		return Yes
	case a.kind == OneOf:
		return a.forAll(func(item *Value) Answer { return Equal(item, b) })
	case b.kind == OneOf:
		return Equal(b, a)
	case a.IsUnknown():
		return equalUnknown(a, b)
	case b.IsUnknown():
		return equalUnknown(b, a)
	case a.IsPrimitive() && b.IsPrimitive():
		if a.text == b.text && (a.Has(Loose) || b.Has(Loose)) {
			return Maybe
		}
		return answer(a.kind == b.kind && a.text == b.text)
	case a.IsExact() && b.IsExact():
		x, _ := a.Cty()
		y, _ := b.Cty()
		if equal := x.Equals(y); equal.IsKnown() {
			return answer(equal.True())
		}
		return Maybe
	case differ(a, b):
		return No
	default:
		return Maybe
	}
}

func equalUnknown(unknown, other *Value) Answer {
	if other.kind != String {
		return Maybe
	}
	if other.text == "" && unknown.IsBlank() == No {
		return No
	}
	if unknown.kind == Template {
		first, last := unknown.items[0], unknown.items[len(unknown.items)-1]
		if !strings.HasPrefix(other.text, first.text) || !strings.HasSuffix(other.text, last.text) {
			return No
		}
	}
	return Maybe
}

// differ reports whether two values of known outline surely have different contents.
func differ(a, b *Value) bool {
	switch {
	case a.IsPrimitive() || b.IsPrimitive() || a.IsSequence() != b.IsSequence():
		return true
	case a.Has(Open) || b.Has(Open):
		return a.Len() > 0 && b.Len() == 0 && !b.Has(Open) || b.Len() > 0 && a.Len() == 0 && !a.Has(Open)
	case a.kind == Map:
		return !slices.Equal(a.Keys(), b.Keys()) ||
			slices.ContainsFunc(a.Keys(), func(key string) bool { return Equal(a.Get(key), b.Get(key)) == No })
	case a.Has(MayRepeat|OrderIfList) || b.Has(MayRepeat|OrderIfList):
		return (a.Len() == 0) != (b.Len() == 0)
	case a.Len() != b.Len():
		return true
	case a.kind == Set || b.kind == Set || a.Has(Unordered) || b.Has(Unordered):
		return false
	}
	for i, item := range a.Items() {
		if Equal(item, b.Items()[i]) == No {
			return true
		}
	}
	return false
}

// maxPairwise bounds the search for proof that elements differ.
const maxPairwise = 64

func allDiffer(items []*Value) bool {
	if len(items) > maxPairwise {
		return false
	}
	for i, item := range items {
		for _, earlier := range items[:i] {
			if Equal(item, earlier) != No {
				return false
			}
		}
	}
	return true
}
