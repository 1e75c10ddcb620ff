package estate

import (
	"strconv"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/addrs"
	"github.com/planproof/terraform-provider-planproof/internal/plan"
	"github.com/planproof/terraform-provider-planproof/internal/value"
)

const notAnItem = -1

// node joins two views of one position: what the plan shows there, and what the
// configuration writes there. The plan decides wherever it knows. Below a value
// that the plan leaves unknown, nodes follow the configuration alone.
//
// A node is also what expressions see of the position: a [value.Attribute] if the
// provider computes it, and a [value.Object] if it has fields.
type node struct {
	resource *Resource
	parent   *node
	// name is the last attribute name on the path, so an item has its list's.
	name  string
	index int
	// planned is nil below an unknown.
	planned *plan.Value
	// literal is set where no provider fills in a null.
	literal bool
	// trust says how far the plan's empty values within an item can be believed.
	trust trust

	config     *value.Value
	resolution *value.Value
	view       *value.Value
	// fields parallels planned.Elems, and others holds every other child.
	fields []*node
	others map[addrs.Segment]*node
	list   *elements
}

var plannedNull = &plan.Value{Kind: plan.Null}

// inPlan reports whether the plan gives at least the outline of the value.
func (n *node) inPlan() bool { return n.planned != nil && n.planned.Kind != plan.Unknown }

func (n *node) state() State {
	if n.inPlan() {
		if n.planned.Kind == plan.Null {
			return Null
		}
		return Known
	}
	switch v := n.resolved(); {
	case v.Kind() == value.Null && n.computable():
		return Omitted
	case v.Kind() == value.Null:
		return Null
	case v.IsUnknown() || v.Has(value.Open) && v.Len() == 0:
		return Unknown
	default:
		return Known
	}
}

// computable reports whether a provider may fill in the node when it is null.
// That holds for a block's attributes, but not for the elements of a collection.
func (n *node) computable() bool {
	switch {
	case n.literal || n.parent == nil:
		return false
	case n.parent.state() == Omitted:
		return true
	case n.index != notAnItem:
		return n.planned != nil && n.parent.written().Kind() == value.Null
	default:
		return n.planned != nil || n.parent.inPlan() || n.parent.index != notAnItem
	}
}

func (n *node) isSequence() bool {
	if n.inPlan() {
		return n.planned.Kind == plan.Array
	}
	return n.resolved().IsSequence()
}

func (n *node) child(name string, index int, planned *plan.Value) *node {
	return &node{resource: n.resource, parent: n, name: name, index: index, planned: planned, literal: n.literal || n.echoesInput()}
}

func (n *node) other(key addrs.Segment, create func() *node) *node {
	if n.others[key] == nil {
		if n.others == nil {
			n.others = map[addrs.Segment]*node{}
		}
		n.others[key] = create()
	}
	return n.others[key]
}

func (n *node) attr(name string) *node {
	if !n.inPlan() {
		// A block that cannot repeat is an object, though it is written like any other.
		if v := n.resolved(); v.Has(value.Blocks) && !v.Has(value.Open) && v.Len() == 1 {
			return n.elements().items[0].attr(name)
		}
		return n.other(addrs.Segment{Name: name}, func() *node { return n.child(name, notAnItem, nil) })
	}
	i, ok := n.planned.Find(name)
	if !ok {
		return n.other(addrs.Segment{Name: name}, func() *node { return n.child(name, notAnItem, plannedNull) })
	}
	if n.fields == nil {
		n.fields = make([]*node, len(n.planned.Elems))
	}
	if n.fields[i] == nil {
		field := n.child(name, notAnItem, &n.planned.Elems[i])
		if n.trust != trustAll && field.planned.IsEmpty() && n.trust.doubts(field.written()) {
			field.planned = &plan.Value{Sensitive: field.planned.Sensitive}
		}
		n.fields[i] = field
	}
	return n.fields[i]
}

// written returns what the configuration writes at the node: null if nothing.
func (n *node) written() *value.Value {
	switch {
	case n.config != nil:
	case n.parent == nil:
		n.config = n.resource.body()
	case n.parent.parent == nil && n.planned != nil && !n.planned.IsKnown() && n.resource.mayIgnore(n.name) && n.parent.written().Get(n.name) != nil:
		n.config = value.Unknown(n.Address() + " is under ignore_changes, and known only after apply")
	case n.index != notAnItem:
		n.parent.locateKnownItems()
	default:
		n.config = n.fitToPlan(n.writtenField())
	}
	return n.config
}

func (n *node) writtenField() *value.Value {
	outer := n.parent.written()
	if !n.parent.inPlan() {
		outer = n.parent.resolved()
	}
	if summary, ok := outer.Object().(*summary); ok {
		return summary.field(n)
	}
	switch {
	case outer.IsUnknown() || outer.Has(value.Open):
		return fieldOfUnknown(outer, n.name)
	case outer.Has(value.Blocks):
		return value.DependsOn(outer)
	case outer.Kind() == value.Map:
		if field := outer.Get(n.name); field != nil {
			return field
		}
	}
	return value.NewNull()
}

// fieldOfUnknown is [value.Index], but for which a missing field is null.
func fieldOfUnknown(outer *value.Value, name string) *value.Value {
	if outer.Kind() == value.OneOf {
		fields := make([]*value.Value, outer.Len())
		for i, alternative := range outer.Items() {
			fields[i] = fieldOfUnknown(alternative, name)
		}
		return value.Choose(value.ResultOf("field", outer, value.NewString(name)), fields...)
	}
	field, _ := value.Index(outer, value.NewString(name))
	switch {
	case field.Kind() != value.Error:
		return field
	case outer.IsUnknown() || outer.Has(value.Open):
		return value.DependsOn(outer)
	default:
		return value.NewNull()
	}
}

// fitToPlan settles what syntax alone cannot: whether blocks make a list or an object.
func (n *node) fitToPlan(v *value.Value) *value.Value {
	switch {
	case v.Has(value.Blocks) && !v.Has(value.Open) && v.Len() == 0:
		if n.inPlan() && n.planned.Partial {
			// The plan shows a placeholder for blocks that turn out to be none.
			return v
		}
		return value.NewNull()
	case !n.inPlan():
		return v
	case n.planned.Kind == plan.Map && v.Has(value.Blocks) && v.Len() == 1:
		return v.Items()[0]
	case n.planned.Kind == plan.Array && v.Kind() == value.Map:
		return value.NewList([]*value.Value{v}, value.Blocks)
	default:
		return v
	}
}

// echoesInput reports whether the node is the output of a terraform_data.
func (n *node) echoesInput() bool {
	return n.name == "output" && n.resource.Type == "terraform_data" && n.parent != nil && n.parent.parent == nil
}

// resolved returns what the configuration says of a node that the plan leaves unknown.
func (n *node) resolved() *value.Value {
	if n.resolution != nil {
		return n.resolution
	}
	// This stands while the node is resolved, and so ends any cycle.
	n.resolution = value.Unknown("depends on itself")
	var v *value.Value
	switch {
	case n.echoesInput():
		input := n.parent.attr("input")
		if v, n.literal = input.value(), true; n.resource.hasSource() && (input.written().IsExact() || input.planned != nil && !input.planned.IsKnown()) {
			// The expression has the types and the order that JSON loses.
			v = input.written()
		}
	default:
		v = n.written()
	}
	n.resolution = v
	return v
}

// value returns the node as expressions see it.
func (n *node) value() *value.Value {
	if n.view == nil {
		n.view = n.newView()
	}
	return n.view
}

func (n *node) newView() *value.Value {
	if n.inPlan() {
		switch {
		case n.planned.Kind == plan.Map:
			return value.NewObject(n, 0)
		case n.planned.Partial:
			return n.listView()
		default:
			return fromPlan(n.planned, value.MaybeSet|value.Loose)
		}
	}
	switch v := n.resolved(); {
	case n.state() == Omitted:
		return value.NewSymbol(n)
	case n.literal:
		return v
	case v.IsSequence():
		return n.listView()
	case v.Kind() == value.Map && n.index != notAnItem:
		// The provider's schema has attributes that the block does not write.
		return value.NewObject(n, value.Open)
	case v.Kind() == value.OneOf && v.IsNull() != value.No && n.computable():
		return value.DependsOn(v)
	default:
		return v
	}
}

func (n *node) listView() *value.Value {
	list := n.elements()
	items := make([]*value.Value, len(list.items))
	for i, item := range list.items {
		items[i] = item.value()
	}
	flags := value.MaybeSet | value.OrderIfList | value.Loose | list.flags
	if list.gap != nil {
		return value.NewList(items, flags|value.Open|value.Unordered).Because(list.gap)
	}
	return value.NewList(items, flags)
}

// fromPlan converts a wholly known value, giving its collections the flags.
func fromPlan(v *plan.Value, flags value.Flags) *value.Value {
	switch v.Kind {
	case plan.Null:
		return value.NewNull()
	case plan.Bool:
		return value.NewBool(v.Text == "true")
	case plan.Number:
		return value.NewNumber(v.Text)
	case plan.String:
		return value.NewString(v.Text)
	case plan.Array:
		items := make([]*value.Value, len(v.Elems))
		for i := range v.Elems {
			items[i] = fromPlan(&v.Elems[i], flags)
		}
		if cannotBeSet(v.Elems) {
			flags &^= value.MaybeSet
		}
		return value.NewList(items, flags)
	case plan.Map:
		fields := make(map[string]*value.Value, len(v.Elems))
		for i := range v.Elems {
			fields[v.Elems[i].Name] = fromPlan(&v.Elems[i], flags)
		}
		return value.NewMap(fields, flags&value.Loose)
	default:
		return value.Unknown("is known only after apply")
	}
}

// cannotBeSet reports whether strings are out of the order that a set keeps.
func cannotBeSet(elems []plan.Value) bool {
	for i := 1; i < len(elems); i++ {
		if elems[i].Kind == plan.String && elems[i-1].Kind == plan.String && elems[i].Text <= elems[i-1].Text {
			return true
		}
	}
	return false
}

func (n *node) path() string {
	switch {
	case n.parent == nil:
		return n.name
	case n.index != notAnItem:
		return n.parent.path() + "[" + strconv.Itoa(n.index) + "]"
	case n.parent.parent == nil && n.parent.name == "":
		return n.name
	case strings.ContainsAny(n.name, `.[]" `):
		return n.parent.path() + addrs.StringKey(n.name).String()
	default:
		return n.parent.path() + "." + n.name
	}
}

// Address implements [value.Attribute].
func (n *node) Address() string { return n.resource.Address + "." + n.path() }

// NeverEmpty implements [value.Attribute]: an object that exists has an ID.
func (n *node) NeverEmpty() bool {
	return n.name == "id" && n.parent != nil && n.parent.parent == nil
}

// Field implements [value.Attribute].
func (n *node) Field(name string) *value.Value { return n.attr(name).value() }

// Element implements [value.Attribute].
func (n *node) Element(index int) *value.Value {
	return n.other(addrs.Segment{Key: addrs.IntKey(index)}, func() *node {
		item := n.child(n.name, index, nil)
		item.config = value.NewNull()
		return item
	}).value()
}

// Keys implements [value.Object].
func (n *node) Keys() []string {
	if !n.inPlan() {
		return n.resolved().Keys()
	}
	if n.planned.Kind != plan.Map {
		return nil
	}
	keys := make([]string, len(n.planned.Elems))
	for i := range keys {
		keys[i] = n.planned.Elems[i].Name
	}
	return keys
}

// Get implements [value.Object].
func (n *node) Get(name string) *value.Value {
	if n.inPlan() && n.planned.Field(name) == nil {
		return nil
	}
	return n.attr(name).value()
}

// appendResolvedSecrets adds the text that resolving finds under sensitive unknowns.
func (n *node) appendResolvedSecrets(secrets []string) []string {
	switch {
	case n.planned == nil || n.planned.IsKnown():
	case n.planned.Kind == plan.Unknown:
		if n.planned.Sensitive {
			return appendTexts(secrets, n.resolved(), map[*value.Value]bool{})
		}
	case n.planned.Kind == plan.Array:
		if hidesSecret(n.planned) {
			for _, item := range n.elements().items {
				if item.planned == nil {
					secrets = appendTexts(secrets, item.resolved(), map[*value.Value]bool{})
				}
				secrets = item.appendResolvedSecrets(secrets)
			}
		}
	default:
		for i := range n.planned.Elems {
			if field := &n.planned.Elems[i]; hidesSecret(field) {
				secrets = n.attr(field.Name).appendResolvedSecrets(secrets)
			}
		}
	}
	return secrets
}

func hidesSecret(v *plan.Value) bool {
	for i := 0; v.Partial && i < len(v.Elems); i++ {
		if hidesSecret(&v.Elems[i]) {
			return true
		}
	}
	return v.Kind == plan.Unknown && v.Sensitive
}

// appendTexts leaves out the fixed parts of templates, which are mostly
// punctuation. A secret among them is marked where it comes from.
func appendTexts(texts []string, v *value.Value, seen map[*value.Value]bool) []string {
	if seen[v] || v.Kind() == value.Template {
		return texts
	}
	seen[v] = true
	if text, ok := v.Text(); ok && text != "" && v.Kind() != value.Bool {
		return append(texts, text)
	}
	for _, item := range v.Items() {
		texts = appendTexts(texts, item, seen)
	}
	return texts
}
