package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Uncertain holds the flags that a list passes on to one made from its elements.
const Uncertain = Open | Unordered | MayRepeat

// NewSet returns the set of the items. Terraform orders a set by its values, so
// one that holds an unknown has no known order, and perhaps no known size.
func NewSet(items []*Value, flags Flags) *Value {
	flags = flags&Open | Loose
	if flags&Open == 0 && exactness(items) == 0 {
		tuple, _ := NewList(items, 0).Cty()
		if set, err := convert.Convert(tuple, cty.Set(cty.DynamicPseudoType)); err == nil && set.IsWhollyKnown() {
			return FromCty(set).With(Loose)
		}
	}
	set := Distinct(items, flags|Unordered)
	set.kind = Set
	return set
}

// Distinct returns the list of the items without repeats.
func Distinct(items []*Value, flags Flags) *Value {
	items = withoutRepeats(items)
	if flags &^= MayRepeat; !allDiffer(items) {
		flags |= MayRepeat | Unordered
	}
	return NewList(items, flags)
}

// AsList returns a sequence as tolist does: in the order of iteration, with
// flags that say how far that order and the length can be trusted.
func (v *Value) AsList() *Value {
	if v.kind == List && !v.Has(MaybeSet|OrderIfList) {
		return v
	}
	flags := v.flags&Uncertain | Loose
	if v.Has(OrderIfList) {
		if flags |= Unordered; !allDiffer(v.Items()) {
			flags |= MayRepeat
		}
	}
	return NewList(v.Items(), flags).Because(v)
}

// Index returns coll[key], which is also coll.key. Sure is false if the lookup
// might yet fail at apply, which matters to try and can.
func Index(coll, key *Value) (result *Value, sure bool) {
	switch {
	case coll.kind == Error:
		return coll, true
	case key.kind == Error:
		return key, true
	case coll.kind == OneOf:
		results := make([]*Value, len(coll.items))
		sure = true
		for i, item := range coll.items {
			var itemSure bool
			results[i], itemSure = Index(item, key)
			sure = sure && itemSure && results[i].kind != Error
		}
		return Choose(ResultOf("index", coll, key), results...), sure
	case coll.kind == Opaque || coll.kind == Symbol:
		return indexUnknown(coll, key), false
	case coll.kind != List && coll.kind != Map:
		return NewError("only lists, maps and objects have elements"), true
	case key.IsUnknown():
		return indexByUnknown(coll, key), false
	case !key.IsPrimitive():
		return NewError("a key must be a string or a number"), true
	case coll.kind == List:
		return indexList(coll, key)
	}
	if field := coll.Get(key.text); field != nil {
		return field, true
	}
	if coll.Has(Open) {
		return ResultOf("index", coll, key), false
	}
	return NewError("there is no such key or attribute"), true
}

func indexUnknown(coll, key *Value) *Value {
	if coll.kind == Symbol && !coll.attribute.NeverEmpty() {
		if n, ok := key.Int(); ok && key.kind == Number && n >= 0 {
			return coll.attribute.Element(n)
		}
		if key.kind == String {
			return coll.attribute.Field(key.text)
		}
	}
	return ResultOf("index", coll, key)
}

func indexByUnknown(coll, key *Value) *Value {
	opaque := ResultOf("index", key, coll, key)
	if key.kind == OneOf {
		results := make([]*Value, len(key.items))
		for i, item := range key.items {
			results[i], _ = Index(coll, item)
		}
		return Choose(opaque, results...)
	}
	if coll.Has(Open) {
		return opaque
	}
	return Choose(opaque, coll.Items()...)
}

func indexList(list, key *Value) (result *Value, sure bool) {
	n, ok := key.Int()
	switch {
	case !ok && key.kind == String && !slices.ContainsFunc([]byte(key.text), func(c byte) bool { return '0' <= c && c <= '9' }):
		return NewError("a list has no attributes"), !list.Has(Blocks)
	case !ok || list.Has(Open) && (list.Has(Unordered) || n >= list.Len()):
		return ResultOf("index", list, key), false
	case n < 0 || n >= list.Len():
		return NewError("the index is out of range"), true
	case list.Has(Unordered):
		return Choose(ResultOf("index", list, key), list.Items()...), n == 0 || !list.Has(MayRepeat)
	default:
		return list.Items()[n], true
	}
}
