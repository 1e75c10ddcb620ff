package funcs

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// identityFunc stands for sensitive and nonsensitive. The plan already says which attributes are secret.
var identityFunc = define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	return args[0], nil
}, nullable("value"))

// constraint is a type expression. HCL's own convert function takes one without the defaults of optional().
type constraint struct {
	ty       cty.Type
	defaults *typeexpr.Defaults
}

var constraintType = newConstraintType()

func newConstraintType() cty.Type {
	var capsule cty.Type
	decode := customdecode.CustomExpressionDecoderFunc(func(expr hcl.Expression, _ *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		return cty.CapsuleVal(capsule, &constraint{ty: ty, defaults: defaults}), diags
	})
	capsule = cty.CapsuleWithOps("type constraint", reflect.TypeFor[constraint](), &cty.CapsuleOps{
		ExtensionData: func(key any) any {
			if key == customdecode.CustomExpressionDecoder {
				return decode
			}
			return nil
		},
	})
	return capsule
}

var convertFunc = define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
	v := args[0]
	want, _ := args[1].EncapsulatedValue().(*constraint)
	if want.defaults != nil && !v.IsNull() {
		v = want.defaults.Apply(v)
	}
	return convert.Convert(v, want.ty)
}, nullable("value"), param("type", constraintType))
