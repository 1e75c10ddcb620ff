package eval

import (
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planproof/terraform-provider-planproof/internal/value"
)

// structuralFunction is a function that only selects and arranges its arguments,
// so that unknowns can pass through it. It returns nil for what it cannot decide.
// Every other function of an unknown is opaque: lower(id) is not the ID.
type structuralFunction struct {
	least, most int
	apply       func(args []*value.Value) *value.Value
	// always is set if it is as exact as the real function, and faster.
	always bool
}

const many = math.MaxInt

var structural = map[string]structuralFunction{
	"alltrue":      {1, 1, func(args []*value.Value) *value.Value { return decidedBy(false, args[0]) }, false},
	"anytrue":      {1, 1, func(args []*value.Value) *value.Value { return decidedBy(true, args[0]) }, false},
	"chunklist":    {2, 2, chunkList, false},
	"coalesce":     {1, many, coalesce, false},
	"coalescelist": {1, many, coalesceList, false},
	"compact":      {1, 1, compact, false},
	"concat":       {1, many, concat, false},
	"contains":     {2, 2, contains, false},
	"distinct":     {1, 1, distinct, false},
	"element":      {2, 2, elementAt, true},
	"flatten":      {1, 1, flatten, false},
	"format":       {1, many, format, false},
	"formatlist":   {2, many, formatList, false},
	"join":         {2, many, join, false},
	"keys":         {1, 1, keys, false},
	"length":       {1, 1, length, true},
	"lookup":       {2, 3, lookup, true},
	"matchkeys":    {3, 3, matchKeys, false},
	"merge":        {1, many, merge, false},
	"nonsensitive": {1, 1, unchanged, true},
	"one":          {1, 1, one, false},
	"reverse":      {1, 1, reverse, false},
	"sensitive":    {1, 1, unchanged, true},
	"setproduct":   {2, many, setProduct, false},
	"setunion":     {1, many, setUnion, false},
	"slice":        {3, 3, slice, false},
	"sort":         {1, 1, sortList, false},
	"tolist":       {1, 1, toList, false},
	"tomap":        {1, 1, toMap, false},
	"toset":        {1, 1, toSet, false},
	"tostring":     {1, 1, toString, false},
	"values":       {1, 1, values, false},
	"zipmap":       {2, 2, zipMap, false},
}

func unchanged(args []*value.Value) *value.Value { return args[0] }

func toString(args []*value.Value) *value.Value {
	if args[0].IsUnknown() {
		return args[0]
	}
	return nil
}

func toList(args []*value.Value) *value.Value {
	if !args[0].IsSequence() {
		return nil
	}
	return value.Loosen(args[0].AsList())
}

func toSet(args []*value.Value) *value.Value {
	if !args[0].IsSequence() {
		return nil
	}
	return value.NewSet(args[0].Items(), args[0].Flags()).Because(args[0])
}

func toMap(args []*value.Value) *value.Value {
	if args[0].Kind() != value.Map {
		return nil
	}
	return value.Loosen(args[0])
}

func length(args []*value.Value) *value.Value {
	v := args[0]
	if v.IsSequence() {
		v = v.AsList()
	}
	switch {
	case v.Kind() < value.List || v.Has(value.Open):
		return nil
	case v.Has(value.MayRepeat):
		sizes := make([]*value.Value, v.Len())
		for i := range sizes {
			sizes[i] = value.NewInt(i + 1)
		}
		return value.Choose(value.ResultOf("length", v), sizes...)
	default:
		return value.NewInt(v.Len())
	}
}

func lookup(args []*value.Value) *value.Value {
	m, key := args[0], args[1]
	if m.Kind() != value.Map {
		return nil
	}
	name, known := key.Text()
	if known && m.Get(name) != nil {
		return m.Get(name)
	}
	switch {
	case m.Has(value.Open):
		return nil
	case key.IsUnknown():
		return value.Choose(value.ResultOf("lookup", slices.Concat(args[1:], args[:1])...), slices.Concat(m.Items(), args[2:])...)
	case !known || m.IsExact() && (len(args) == 2 || args[2].IsExact()):
		return nil
	case len(args) == 2:
		return value.NewError("lookup finds no such key")
	case m.Has(value.Loose) && m.Len() > 0:
		// A map, unlike an object, converts the default to the type of its elements.
		return value.Unify(args[2], m.Get(m.Keys()[0]))
	default:
		return args[2]
	}
}

func keys(args []*value.Value) *value.Value {
	elements, uncertain, _ := iterate(args[0])
	if args[0].Kind() != value.Map {
		return nil
	}
	items := make([]*value.Value, len(elements))
	for i, e := range elements {
		items[i] = e.key
	}
	return value.NewList(items, uncertain|value.Loose).Because(args[0])
}

func values(args []*value.Value) *value.Value {
	if args[0].Kind() != value.Map {
		return nil
	}
	_, uncertain, _ := iterate(args[0])
	return value.NewList(args[0].Items(), uncertain|value.Loose).Because(args[0])
}

func merge(args []*value.Value) *value.Value {
	fields := map[string]*value.Value{}
	flags := value.Loose
	var causes []*value.Value
	for _, arg := range args {
		if arg.IsUnknown() || arg.Has(value.Open) {
			// It may hold any of the earlier keys, and then it wins.
			for key := range fields {
				fields[key] = value.DependsOn(arg)
			}
			flags, causes = flags|value.Open, append(causes, arg)
		}
		switch {
		case arg.Kind() == value.Map:
			for _, key := range arg.Keys() {
				fields[key] = arg.Get(key)
			}
		case arg.Kind() != value.Null && !arg.IsUnknown():
			return nil
		}
	}
	return value.NewMap(fields, flags).Because(causes...)
}

func zipMap(args []*value.Value) *value.Value {
	names, items := ordered(args[0]), ordered(args[1])
	if names == nil || items == nil || names.Len() != items.Len() {
		return nil
	}
	fields := make(map[string]*value.Value, names.Len())
	for i, name := range names.Items() {
		key, ok := name.Text()
		if !ok {
			return nil
		}
		fields[key] = items.Items()[i]
	}
	return value.NewMap(fields, value.Loose)
}

// ordered returns a sequence as a list if its order and length are known, or nil.
func ordered(v *value.Value) *value.Value {
	if !v.IsSequence() || v.AsList().Has(value.Uncertain) {
		return nil
	}
	return v.AsList()
}

func coalesce(args []*value.Value) *value.Value {
	var candidates []*value.Value
	for _, arg := range args {
		blank := arg.IsBlank()
		if blank == value.Yes {
			continue
		}
		for _, other := range args {
			if other.Kind() != value.Null && other != arg {
				arg = value.Unify(arg, other)
			}
		}
		if candidates = append(candidates, arg); blank == value.No {
			break
		}
	}
	if len(candidates) == 0 {
		return value.NewError("every argument of coalesce is null or empty")
	}
	return value.Choose(value.ResultOf("coalesce", args...), candidates...)
}

func coalesceList(args []*value.Value) *value.Value {
	var candidates []*value.Value
	for _, arg := range args {
		if !arg.IsUnknown() && arg.Kind() != value.List {
			return nil
		}
		if arg.IsUnknown() || arg.Has(value.Open) || arg.Len() > 0 {
			candidates = append(candidates, arg)
		}
		if !arg.IsUnknown() && arg.Len() > 0 {
			break
		}
	}
	if len(candidates) == 0 {
		return value.NewError("every argument of coalescelist is empty")
	}
	return value.Choose(value.ResultOf("coalescelist", args...), candidates...)
}

// decidedBy is anytrue or alltrue, where one element can settle the answer.
func decidedBy(decisive bool, list *value.Value) *value.Value {
	for i := 0; list.IsSequence() && i < list.Len(); i++ {
		if truth, ok := list.Items()[i].Truth(); ok && truth == decisive {
			return value.NewBool(decisive)
		}
	}
	return nil
}

func asStrings(list *value.Value) *value.Value { return value.Convert(list, cty.List(cty.String), nil) }
