package estate_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
)

// oracle checks what is resolved before apply against the estate after it.
type oracle struct {
	t       *testing.T
	applied *estate.Estate
}

// counterpart finds a node after apply. A list's items are told apart by name.
func (o oracle) counterpart(n estate.Node) estate.Node {
	parent := n.Parent()
	if parent == (estate.Node{}) {
		return resource(o.t, o.applied, n.Resource().Address).Root()
	}
	if !strings.HasSuffix(n.Path(), "]") {
		return o.counterpart(parent).Attr(n.Name())
	}
	items, _ := o.counterpart(parent).Items()
	i := slices.IndexFunc(items, func(item estate.Node) bool { return o.admits(n.Attr("name"), item.Attr("name")) })
	if i < 0 {
		o.t.Fatalf("%s.%s has no counterpart after apply", n.Resource().Address, n.Path())
	}
	return items[i]
}

// admits reports whether all that is claimed of a node is true of the actual one.
func (o oracle) admits(n, actual estate.Node) bool {
	if ref, ok := n.Ref(); ok {
		return show(o.counterpart(ref)) == show(actual)
	}
	if alternatives, ok := n.Alternatives(); ok {
		return slices.ContainsFunc(alternatives, func(a estate.Node) bool { return o.admits(a, actual) })
	}
	got := show(actual)
	switch n.State() {
	case estate.Omitted:
		return true
	case estate.Null:
		return actual.State() == estate.Null || slices.Contains([]string{"", "[]", "{}", "false", "0"}, got)
	case estate.Known, estate.Unknown:
	}
	if parts, ok := n.Parts(); ok {
		var want strings.Builder
		for _, part := range parts {
			if part.Opaque {
				return strings.HasPrefix(got, want.String())
			}
			if want.WriteString(part.Text); part.IsRef {
				want.WriteString(show(o.counterpart(part.Ref)))
			}
		}
		return got == want.String() || want.Len() == 0 && got == "null"
	}
	if keys, complete := n.Fields(); complete || len(keys) > 0 {
		return !slices.ContainsFunc(keys, func(key string) bool { return !o.admits(n.Attr(key), actual.Attr(key)) })
	}
	items, complete := n.Items()
	actualItems, _ := actual.Items()
	for _, item := range items {
		if !slices.ContainsFunc(actualItems, func(a estate.Node) bool { return o.admits(item, a) }) {
			return false
		}
	}
	return !complete || len(actualItems) <= len(items)
}

// TestWiringEqualsApplied is the oracle: what is resolved from a first plan, in
// which every ID is unknown, must be what a plan made after apply shows.
func TestWiringEqualsApplied(t *testing.T) {
	// The least number of references to an ID that each style must resolve.
	floors := map[string]int{"count": 25, "data-files": 12, "dynamic": 27, "for-each": 28, "git-module": 13, "json-override": 11, "modules": 21}
	for style, floor := range floors {
		t.Run(style, func(t *testing.T) {
			dir := filepath.Join("../source/testdata/pairs", style)
			src := copySource(t, filepath.Join(dir, "src"))
			o := oracle{t, load(t, readPlan(t, filepath.Join(dir, "applied.plan.json.gz")), src)}
			data := readPlan(t, filepath.Join(dir, "create.plan.json.gz"))
			if ids := o.compare(load(t, data, src), true); ids < floor {
				t.Errorf("only %d references to an ID were compared, want %d", ids, floor)
			}
			// Less is resolved without source, but nothing wrongly.
			o.compare(load(t, data, ""), false)
		})
	}
}

func (o oracle) compare(first *estate.Estate, wantExact bool) (ids int) {
	for _, r := range first.Resources() {
		keys, _ := r.Root().Fields()
		for _, key := range keys {
			hasReference := false
			walk(r.Attr(key), func(n estate.Node) {
				parts, isString := n.Parts()
				if n.State() == estate.Unknown && isString {
					hasReference = true
					if parts[0].IsRef && parts[0].Ref.Name() == "id" {
						ids++
					}
				}
				if wantExact && (n.State() == estate.Unknown && !isString || strings.HasSuffix(show(n), "...]")) {
					o.t.Errorf("%s.%s is not resolved: %s", r.Address, n.Path(), n.Why())
				}
			})
			if actual := o.counterpart(r.Attr(key)); hasReference && !o.admits(r.Attr(key), actual) {
				o.t.Errorf("%s.%s is resolved to %s, but is %s after apply", r.Address, key, show(r.Attr(key)), show(actual))
			}
		}
	}
	return ids
}
