package addrs

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

func TestParseInstance(t *testing.T) {
	subnet := Resource{Type: "azurerm_subnet", Name: "this"}
	for text, want := range map[string]Instance{
		`azurerm_subnet.this`:               {Resource: subnet},
		`azurerm_subnet.this[10]`:           {Resource: subnet, Key: IntKey(10)},
		`azurerm_subnet.this["0"]`:          {Resource: subnet, Key: StringKey("0")},
		`azurerm_subnet.this["a.b[\"c\"]"]`: {Resource: subnet, Key: StringKey(`a.b["c"]`)},
		`azurerm_subnet.this["$${x}\n"]`:    {Resource: subnet, Key: StringKey("${x}\n")},
		`data.module.data`:                  {Resource: Resource{Mode: Data, Type: "module", Name: "data"}},
		`module.a["p.q"].module.b-c[0].azurerm_subnet.this`: {
			Module: Module{{"a", StringKey("p.q")}, {"b-c", IntKey(0)}}, Resource: subnet,
		},
	} {
		got, err := ParseInstance(text)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Key{})); err != nil || diff != "" || got.String() != text {
			t.Errorf("%s: printed as %s, error %v\n%s", text, got, err, diff)
		}
	}
}

func TestParseRejects(t *testing.T) {
	for _, text := range []string{"", "a", "a.", "a.b.c", "a.b[", "a.b[-1]", `a.b["x]`, "a.b[*]", "module.m", "a.b[0][1]", "a b.c"} {
		if _, err := ParseInstance(text); err == nil || !strings.Contains(err.Error(), "expected") {
			t.Errorf("%q: got %v, want what was expected and where", text, err)
		}
	}
	if _, err := ParseModule("module.a.b"); err == nil {
		t.Error("a module address may hold only modules")
	}
}

func TestOrderAndBlock(t *testing.T) {
	want := []string{"a.b[2]", "a.b[10]", "data.a.a", "module.m[2].a.a", "module.m[2].module.n.a.a", "module.m[10].a.a"}
	var instances []Instance
	for _, text := range slices.Backward(want) {
		addr, _ := ParseInstance(text)
		instances = append(instances, addr)
	}
	slices.SortFunc(instances, Instance.Compare)
	for i, addr := range instances {
		if addr.String() != want[i] {
			t.Errorf("position %d holds %s, want %s", i, addr, want[i])
		}
	}
	if got := instances[4].Block().String(); got != "module.m.module.n.a.a" {
		t.Errorf("block is %s", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`a.b`, `module.m["x.y"].data.a.b[3]`, `a.b["\u0000$$${"]`, `module.a[0].module.b`, `a.b["c"].d[0].e`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if addr, err := ParseInstance(text); err == nil {
			if again, err := ParseInstance(addr.String()); err != nil || again.Compare(addr) != 0 {
				t.Errorf("%q prints as %q, which parses as %q, %v", text, addr, again, err)
			}
		}
		if module, err := ParseModule(text); err == nil {
			if again, err := ParseModule(module.String()); err != nil || !slices.Equal(again, module) {
				t.Errorf("module %q does not survive printing: %v", text, err)
			}
		}
		if path, err := ParsePath(text); err == nil {
			if again, err := ParsePath(path.String()); err != nil || !slices.Equal(again, path) {
				t.Errorf("path %q does not survive printing: %v", text, err)
			}
		}
		keyed := Instance{Resource: Resource{Type: "a", Name: "b"}, Key: StringKey(text)}
		if again, err := ParseInstance(keyed.String()); utf8.ValidString(text) && (err != nil || again.Key != keyed.Key) {
			t.Errorf("key %q prints as %s, which parses as %s, %v", text, keyed, again, err)
		}
	})
}
