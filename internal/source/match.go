package source

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planproof/terraform-provider-planproof/internal/addrs"
	"github.com/planproof/terraform-provider-planproof/internal/plan"
)

// Difference is one way in which source is not what a plan was made from.
type Difference struct {
	// File and Line are empty for something that only the plan has.
	File string
	Line int
	// Detail names what differs. It quotes no values.
	Detail string
}

// String returns the difference with its place in front.
func (d Difference) String() string {
	if d.File == "" {
		return d.Detail
	}
	return fmt.Sprintf("%s:%d: %s", d.File, d.Line, d.Detail)
}

// Match compares the source with all that a plan records of its own: what is
// declared, and each expression's references or constant. A plan records nothing
// of locals, dynamic blocks and function calls; only evaluation can check those.
func (t *Tree) Match(p *plan.Plan) []Difference {
	if p.Config == nil {
		return []Difference{{Detail: "the plan has no configuration to compare with"}}
	}
	m := matcher{wholeReferences: p.ListsWholeReferences()}
	m.module("", t.Root, p.Config.Root)
	for _, provider := range p.Config.Providers {
		name := strings.TrimSuffix(provider.Name+"."+provider.Alias, ".")
		if body := t.Root.Providers[name]; provider.Module == "" && body != nil {
			m.body("provider "+name, body, provider.Body)
		} else if provider.Module == "" && len(provider.Body) > 0 {
			m.report(hcl.Range{}, "provider %s is configured in the plan but not in the source", name)
		}
	}
	slices.SortFunc(m.found, func(a, b Difference) int {
		if (a.File == "") != (b.File == "") {
			return cmp.Compare(b.File, a.File)
		}
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Detail, b.Detail))
	})
	return m.found
}

type matcher struct {
	wholeReferences bool
	found           []Difference
}

func (m *matcher) report(at hcl.Range, format string, args ...any) {
	m.found = append(m.found, Difference{File: at.Filename, Line: at.Start.Line, Detail: fmt.Sprintf(format, args...)})
}

// both visits what the source and the plan both declare, and reports the rest.
func both[K comparable, S, P any](m *matcher, source map[K]S, planned map[K]P, name func(K) string, at func(S) hcl.Range, visit func(K, S, P)) {
	for key, s := range source {
		if p, ok := planned[key]; ok {
			visit(key, s, p)
		} else {
			m.report(at(s), "%s is not in the plan", name(key))
		}
	}
	for key := range planned {
		if _, ok := source[key]; !ok {
			m.report(hcl.Range{}, "%s is in the plan but not in the source", name(key))
		}
	}
}

func (m *matcher) module(prefix string, source *Module, planned *plan.Module) {
	if source.Missing != "" {
		return
	}
	named := func(kind string) func(string) string {
		return func(name string) string { return prefix + kind + "." + name }
	}
	resources := maps.Clone(planned.Resources)
	maps.DeleteFunc(resources, func(addr addrs.Resource, _ *plan.Block) bool { return addr.Mode == addrs.Ephemeral })
	both(m, source.Resources, resources,
		func(addr addrs.Resource) string { return prefix + addr.String() },
		func(r *Resource) hcl.Range { return r.Body.Range },
		func(addr addrs.Resource, r *Resource, block *plan.Block) {
			m.repetition(prefix+addr.String(), r.Body.Range, r.Repetition, block.Count, block.ForEach)
			m.body(prefix+addr.String(), r.Body, block.Body)
		})
	both(m, source.Calls, planned.Calls, named("module"),
		func(c *Call) hcl.Range { return c.Body.Range },
		func(name string, c *Call, call *plan.Call) {
			subject := prefix + "module." + name
			if isLocal(c.Source) && isLocal(call.Source) && cleanSource(c.Source) != cleanSource(call.Source) {
				m.report(c.Body.Range, "%s has another source in the plan", subject)
			}
			m.repetition(subject, c.Body.Range, c.Repetition, call.Count, call.ForEach)
			m.body(subject, c.Body, call.Body)
			m.module(subject+".", source.Children[name], call.Module)
		})
	both(m, source.Outputs, planned.Outputs, named("output"),
		func(a *Argument) hcl.Range { return a.Range },
		func(name string, a *Argument, expr *plan.Expr) { m.argument(prefix+"output."+name, a, expr) })
	both(m, source.Variables, planned.Variables, named("var"),
		func(v *Variable) hcl.Range { return v.Range },
		func(name string, v *Variable, variable plan.Variable) {
			if v.Default != nil && variable.Default != nil && !v.Unreadable && !sameDefault(v, variable.Default) {
				m.report(v.Range, "%svar.%s has another default in the plan", prefix, name)
			}
		})
}

func (m *matcher) repetition(subject string, at hcl.Range, r Repetition, count, forEach *plan.Expr) {
	compare := func(name string, argument *Argument, expr *plan.Expr) {
		switch {
		case argument != nil:
			// A plan leaves these out if they have neither references nor a constant.
			m.argument(subject+"."+name, argument, cmp.Or(expr, &plan.Expr{}))
		case expr != nil:
			m.report(at, "%s has %s in the plan but not in the source", subject, name)
		}
	}
	compare("count", r.Count, count)
	compare("for_each", r.ForEach, forEach)
}

func (m *matcher) body(subject string, source *Body, planned plan.Body) {
	for name, argument := range source.Arguments {
		switch expr := planned[name]; {
		case expr != nil:
			m.argument(subject+"."+name, argument, expr)
		case len(argument.Blocks) == 0 && !isEmptyJSON(argument), argument.Expr == nil && len(staticBlocks(argument)) > 0:
			m.report(argument.Range, "%s.%s is not in the plan", subject, name)
		}
	}
	for name := range planned {
		if source.Arguments[name] == nil {
			m.report(source.Range, "%s.%s is in the plan but not in the source", subject, name)
		}
	}
}

// staticBlocks leaves out the dynamic blocks, as a plan does.
func staticBlocks(argument *Argument) []*Block {
	return slices.DeleteFunc(slices.Clone(argument.Blocks), func(b *Block) bool { return b.ForEach != nil })
}

func (m *matcher) argument(subject string, source *Argument, planned *plan.Expr) {
	if planned == nil {
		return
	}
	if planned.Blocks != nil {
		blocks := staticBlocks(source)
		if len(blocks) != len(planned.Blocks) {
			m.report(source.Range, "%s has %d blocks in the source and %d in the plan", subject, len(blocks), len(planned.Blocks))
			return
		}
		for i, block := range blocks {
			m.body(subject, block.Body, planned.Blocks[i])
		}
		return
	}
	if detail := m.compareReferences(source, planned); detail != "" {
		m.report(source.Range, "%s %s", subject, detail)
	} else if !sameConstant(source, planned) {
		m.report(source.Range, "%s has another value in the plan", subject)
	}
}
