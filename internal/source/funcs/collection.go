package funcs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// lengthFunc, unlike cty's, also counts characters and attributes. It can count unknown elements.
var lengthFunc = function.New(&function.Spec{
	Params: []function.Parameter{param("value", cty.DynamicPseudoType)},
	Type:   function.StaticReturnType(cty.Number),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		switch v, ty := args[0], args[0].Type(); {
		case ty == cty.String:
			return stdlib.Strlen(v)
		case ty.IsObjectType():
			return cty.NumberIntVal(int64(len(ty.AttributeTypes()))), nil
		case ty.IsCollectionType() || ty.IsTupleType():
			return v.Length(), nil
		default:
			return cty.NilVal, errors.New("argument must be a string, a collection or a structure")
		}
	},
})

var allTrueFunc = define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
	notTrue := func(v cty.Value) bool { return !isTrue(v) }
	return cty.BoolVal(!slices.ContainsFunc(args[0].AsValueSlice(), notTrue)), nil
}, param("list", cty.List(cty.Bool)))

var anyTrueFunc = define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
	return cty.BoolVal(slices.ContainsFunc(args[0].AsValueSlice(), isTrue)), nil
}, param("list", cty.List(cty.Bool)))

func isTrue(v cty.Value) bool { return !v.IsNull() && v.True() }

// coalesceFunc, unlike cty's, also passes over empty strings.
var coalesceFunc = defineVariadic(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		return cty.NilVal, errors.New("all arguments must have the same type")
	}
	for _, arg := range args {
		v, err := convert.Convert(arg, common)
		if err != nil {
			return cty.NilVal, err
		}
		if !v.IsNull() && (common != cty.String || v.AsString() != "") {
			return v, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or an empty string")
}, nil, new(nullable("vals")))

// indexFunc searches a list; cty's function of this name indexes one.
var indexFunc = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.NilVal, errors.New("argument must be a list or tuple")
	}
	i := slices.IndexFunc(args[0].AsValueSlice(), equalTo(args[1]))
	if i < 0 {
		return cty.NilVal, errors.New("item not found")
	}
	return cty.NumberIntVal(int64(i)), nil
}, param("list", cty.DynamicPseudoType), param("value", cty.DynamicPseudoType))

func equalTo(want cty.Value) func(cty.Value) bool {
	return func(v cty.Value) bool { return v.Equals(want).True() }
}

// lookupFunc, unlike cty's, takes a default that is null or left out.
var lookupFunc = defineVariadic(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	if len(args) > 3 {
		return cty.NilVal, fmt.Errorf("lookup takes two or three arguments, not %d", len(args))
	}
	from, key, fallback := args[0], args[1], args[2:]
	switch ty := from.Type(); {
	case ty.IsObjectType():
		if ty.HasAttribute(key.AsString()) {
			return from.GetAttr(key.AsString()), nil
		}
	case ty.IsMapType():
		// A default of the wrong type is an error even when the key is there.
		if len(fallback) > 0 {
			converted, err := convert.Convert(fallback[0], ty.ElementType())
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(2, "the default must have the same type as the map's elements")
			}
			fallback = []cty.Value{converted}
		}
		if from.HasIndex(key).True() {
			return from.Index(key), nil
		}
	default:
		return cty.NilVal, function.NewArgErrorf(0, "lookup needs a map or an object")
	}
	if len(fallback) == 0 {
		return cty.NilVal, errors.New("the key is not there and no default is given")
	}
	return fallback[0], nil
}, []function.Parameter{param("inputMap", cty.DynamicPseudoType), param("key", cty.String)}, new(nullable("default")))

var matchKeysFunc = define(cty.List(cty.DynamicPseudoType), func(args []cty.Value) (cty.Value, error) {
	common, _ := convert.UnifyUnsafe([]cty.Type{args[1].Type(), args[2].Type()})
	if common == cty.NilType {
		return cty.NilVal, errors.New("keys and searchset must have the same type")
	}
	keys, keysErr := convert.Convert(args[1], common)
	search, searchErr := convert.Convert(args[2], common)
	if err := errors.Join(keysErr, searchErr); err != nil {
		return cty.NilVal, err
	}
	values, wanted := args[0].AsValueSlice(), search.AsValueSlice()
	if keys.LengthInt() != len(values) {
		return cty.NilVal, errors.New("keys and values must have the same length")
	}
	var found []cty.Value
	for i, key := range keys.AsValueSlice() {
		if slices.ContainsFunc(wanted, equalTo(key)) {
			found = append(found, values[i])
		}
	}
	if len(found) == 0 {
		return cty.ListValEmpty(args[0].Type().ElementType()), nil
	}
	return cty.ListVal(found), nil
}, anyList("values"), anyList("keys"), anyList("searchset"))

func anyList(name string) function.Parameter { return param(name, cty.List(cty.DynamicPseudoType)) }

func isSequence(ty cty.Type) bool { return ty.IsListType() || ty.IsSetType() || ty.IsTupleType() }

var oneFunc = define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	ty := args[0].Type()
	switch {
	case !isSequence(ty) || args[0].LengthInt() > 1:
		return cty.NilVal, function.NewArgErrorf(0, "must be a list, set or tuple with at most one element")
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	case ty.IsTupleType():
		return cty.NullVal(cty.DynamicPseudoType), nil
	default:
		return cty.NullVal(ty.ElementType()), nil
	}
}, param("list", cty.DynamicPseudoType))

var sumFunc = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	if !isSequence(args[0].Type()) || args[0].LengthInt() == 0 {
		return cty.NilVal, function.NewArgErrorf(0, "must be a list, set or tuple with at least one element")
	}
	total := cty.Zero
	for _, item := range args[0].AsValueSlice() {
		n, err := convert.Convert(item, cty.Number)
		if err != nil || n.IsNull() {
			return cty.NilVal, function.NewArgErrorf(0, "every element must be a number")
		}
		if total, err = stdlib.Add(total, n); err != nil {
			return cty.NilVal, err
		}
	}
	return total, nil
}, param("list", cty.DynamicPseudoType))

var mapOfStringLists = cty.Map(cty.List(cty.String))

var transposeFunc = define(mapOfStringLists, func(args []cty.Value) (cty.Value, error) {
	keysOf := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, function.NewArgErrorf(0, "must not hold null")
		}
		for _, item := range list.AsValueSlice() {
			keysOf[item.AsString()] = append(keysOf[item.AsString()], key)
		}
	}
	if len(keysOf) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	lists := make(map[string]cty.Value, len(keysOf))
	for item, keys := range keysOf {
		lists[item] = cty.ListVal(keys)
	}
	return cty.MapVal(lists), nil
}, param("values", mapOfStringLists))
