package policy

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// literal takes no computed values, so that a claim means just what its reviewer reads.
func literal(expr hclsyntax.Expression) (cty.Value, error) {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if e.Val.IsNull() {
			return cty.NilVal, errors.New("null is not allowed; give a value, or leave it out if it is optional")
		}
		return e.Val, nil
	case *hclsyntax.UnaryOpExpr:
		if v, err := literal(e.Val); err == nil && e.Op == hclsyntax.OpNegate && v.Type() == cty.Number {
			return v.Negate(), nil
		}
	case *hclsyntax.TemplateExpr:
		if !slices.ContainsFunc(e.Parts, isComputed) {
			if v, diags := e.Value(nil); !diags.HasErrors() {
				return v, nil
			}
		}
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.SplatExpr, *hclsyntax.IndexExpr:
		return cty.NilVal, errors.New("this file has no references or variables; put the text in quotes")
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
		return cty.NilVal, errors.New("one value is expected here; remove the brackets")
	}
	return cty.NilVal, errors.New("this file has no functions, operators or interpolation; write the value out")
}

func isComputed(part hclsyntax.Expression) bool {
	l, ok := part.(*hclsyntax.LiteralValueExpr)
	return !ok || l.Val.Type() != cty.String
}

// textAs reads a string that is not blank, and hands it to parse without the space around it.
func textAs[T any](parse func(string) (T, error)) reader[T] {
	return func(v cty.Value) (zero T, _ error) {
		if v.Type() != cty.String {
			return zero, fmt.Errorf("a string is expected, not a %s; put it in quotes", v.Type().FriendlyName())
		}
		s := strings.TrimSpace(v.AsString())
		if s == "" {
			return zero, errors.New("the string is empty; give a value, or leave it out if it is optional")
		}
		return parse(s)
	}
}

var text = textAs(func(s string) (string, error) { return s, nil })

func keyword[T ~string](allowed ...T) reader[T] { return textAs(oneOf(allowed...)) }

func boolean(v cty.Value) (bool, error) {
	if v.Type() != cty.Bool {
		return false, fmt.Errorf("a %s is not allowed; write true or false, without quotes", v.Type().FriendlyName())
	}
	return v.True(), nil
}

func wholeNumber(v cty.Value) (n int64, ok bool) {
	if v.Type() != cty.Number {
		return 0, false
	}
	n, accuracy := v.AsBigFloat().Int64()
	return n, accuracy == big.Exact
}
