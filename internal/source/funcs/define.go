package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// define builds a function whose body sees only wholly known arguments; cty itself guards just the
// top level. A result of cty.DynamicPseudoType lets the body choose the type.
func define(result cty.Type, body func(args []cty.Value) (cty.Value, error), params ...function.Parameter) function.Function {
	return defineVariadic(result, body, params, nil)
}

func defineVariadic(result cty.Type, body func(args []cty.Value) (cty.Value, error), params []function.Parameter, rest *function.Parameter) function.Function {
	return function.New(&function.Spec{
		Params:   params,
		VarParam: rest,
		Type:     function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			for _, arg := range args {
				if !arg.IsWhollyKnown() {
					return cty.UnknownVal(result), nil
				}
			}
			return body(args)
		},
	})
}

func param(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty}
}

// nullable is a parameter that takes every value, even a null of no type.
func nullable(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
}

func stringFunc(body func(string) (string, error)) function.Function {
	return define(cty.String, func(args []cty.Value) (cty.Value, error) {
		s, err := body(args[0].AsString())
		return cty.StringVal(s), err
	}, param("str", cty.String))
}
