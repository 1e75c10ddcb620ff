package policy

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// A body hands out the attributes of a block, or of the file. The names asked for are its schema:
// finish reports whatever nobody asked for.
type body struct {
	*mistakes
	syntax *hclsyntax.Body
	what   string    // such as `assert "db"`
	header hcl.Range // where to report an attribute that is missing
	asked  []string
	needed []need
}

// A need is met by any one of its attributes.
type need struct {
	names   []string
	example string
}

func (b *body) has(name string) bool { return b.syntax.Attributes[name] != nil }

// at is the place of an attribute that the body has.
func (b *body) at(name string) hcl.Range { return b.syntax.Attributes[name].NameRange }

func (b *body) take(name string) *hclsyntax.Attribute {
	b.asked = append(b.asked, name)
	return b.syntax.Attributes[name]
}

func (b *body) require(example string, anyOf ...string) {
	b.needed = append(b.needed, need{names: anyOf, example: example})
}

// finish reports unknown and missing attributes, and a misspelt one only once.
func (b *body) finish() {
	unused := slices.DeleteFunc(slices.Clone(b.asked), b.has)
	var meant []string
	for name, attr := range b.syntax.Attributes {
		if slices.Contains(b.asked, name) {
			continue
		}
		fix := "use " + alternatives(b.asked)
		if near := Suggest(name, unused); len(near) > 0 {
			fix, meant = advise(name, unused), append(meant, near[0])
		}
		b.add(attr.NameRange, "%s takes no attribute %q; %s", b.what, name, fix)
	}
	for _, n := range b.needed {
		if !slices.ContainsFunc(n.names, func(name string) bool { return b.has(name) || slices.Contains(meant, name) }) {
			b.add(b.header, "%s lacks %s; add a line such as %s = %s", b.what, alternatives(n.names), n.names[0], n.example)
		}
	}
}

// A reader turns one literal into a T, or says why not and what to write instead.
type reader[T any] func(v cty.Value) (T, error)

// single reads an attribute that holds one value. It gives fallback if that is absent or wrong.
func single[T any](b *body, name string, fallback T, read reader[T]) T {
	attr := b.take(name)
	if attr == nil {
		return fallback
	}
	if v, ok := readLiteral(b, name, attr.Expr, read); ok {
		return v
	}
	return fallback
}

// list reads an attribute that holds one value or a list of at least one.
func list[T any](b *body, name string, read reader[T]) []T {
	var values []T
	for _, item := range b.items(name) {
		if v, ok := readLiteral(b, name, item, read); ok {
			values = append(values, v)
		}
	}
	return values
}

func (b *body) items(name string) []hclsyntax.Expression {
	attr := b.take(name)
	if attr == nil {
		return nil
	}
	tuple, ok := attr.Expr.(*hclsyntax.TupleConsExpr)
	if !ok {
		return []hclsyntax.Expression{attr.Expr}
	}
	if len(tuple.Exprs) == 0 {
		b.add(tuple.Range(), "%s: the list is empty; give it at least one item, or leave it out if it is optional", name)
	}
	return tuple.Exprs
}

func readLiteral[T any](b *body, name string, expr hclsyntax.Expression, read reader[T]) (result T, ok bool) {
	v, err := literal(expr)
	if err == nil {
		result, err = read(v)
	}
	if err != nil {
		b.add(expr.Range(), "%s: %v", name, err)
	}
	return result, err == nil
}
