package funcs

import (
	"cmp"
	"errors"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

func templateFileFunc(o Options) function.Function {
	return define(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
		name := args[0].AsString()
		text, err := o.readText(name)
		if err != nil {
			return cty.NilVal, err
		}

		// A try in the template must not hide that a file was not at hand.
		var unread error
		v, err := render(name, text, args[1], fileFuncs(Options{
			ReadFile: func(path string) ([]byte, error) {
				data, err := o.read(path)
				unread = cmp.Or(unread, err)
				return data, err
			},
			Glob: func(dir, pattern string) ([]string, error) {
				names, err := o.glob(dir, pattern)
				unread = cmp.Or(unread, err)
				return names, err
			},
		}))
		return v, cmp.Or(unread, err)
	}, param("path", cty.String), param("vars", cty.DynamicPseudoType))
}

var templateStringFunc = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	v, err := render("template", args[0].AsString(), args[1], nil)
	if err != nil {
		return cty.NilVal, err
	}
	return convert.Convert(v, cty.String)
}, param("template", cty.String), param("vars", cty.DynamicPseudoType))

// render evaluates a template with the pure functions, try, can and extra. A template that names any other
// function is unknown: it may be impure or a provider's, or, as templates in templates are, allowed only
// by OpenTofu.
func render(name, text string, vars cty.Value, extra map[string]function.Function) (cty.Value, error) {
	if !vars.Type().IsMapType() && !vars.Type().IsObjectType() {
		return cty.NilVal, function.NewArgErrorf(1, "must be a map or an object")
	}
	template, diags := hclsyntax.ParseTemplate([]byte(text), name, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}

	variables := vars.AsValueMap()
	for key := range variables {
		if !hclsyntax.ValidIdentifier(key) {
			return cty.NilVal, function.NewArgErrorf(1, "%q is not a valid name for a template variable", key)
		}
	}
	for _, reference := range template.Variables() {
		if _, ok := variables[reference.RootName()]; !ok {
			return cty.NilVal, function.NewArgErrorf(1, "%q, used at %s, is missing", reference.RootName(), reference.SourceRange())
		}
	}

	functions := map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc}
	maps.Copy(functions, pure)
	maps.Copy(functions, extra)
	functions = withCoreNames(functions)
	if !callsOnly(template, functions) {
		return cty.DynamicVal, nil
	}

	v, diags := template.Value(&hcl.EvalContext{Variables: variables, Functions: functions})
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	if v.IsNull() {
		return cty.NilVal, errors.New("the template's result is null")
	}
	return v, nil
}

func callsOnly(expr hclsyntax.Expression, functions map[string]function.Function) bool {
	only := true
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			_, known := functions[call.Name]
			only = only && known
		}
		return nil
	})
	return only
}
