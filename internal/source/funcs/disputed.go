package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Newer releases of cty accept arguments that the one in Terraform 1.15 refuses. Which release made the
// plan decides between a value and an error, so such a call is unknown.
var (
	containsFunc = unknownWhen(stdlib.ContainsFunc, func(args []cty.Value) bool { return args[1].IsNull() })
	signumFunc   = unknownWhen(stdlib.SignumFunc, func(args []cty.Value) bool { return !args[0].AsBigFloat().IsInt() })
)

func unknownWhen(f function.Function, disputed func(args []cty.Value) bool) function.Function {
	return function.New(&function.Spec{
		Params: f.Params(),
		Type:   f.ReturnTypeForValues,
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			if disputed(args) {
				return cty.UnknownVal(result), nil
			}
			return f.Call(args)
		},
	})
}
