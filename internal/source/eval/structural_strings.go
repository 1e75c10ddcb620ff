package eval

import (
	"slices"
	"strings"

	"github.com/planproof/terraform-provider-planproof/internal/value"
)

// format keeps the unknowns that %s and %v copy as they are. Any other verb, but
// for %d of a known whole number, leaves the call to the real function.
func format(args []*value.Value) *value.Value {
	spec, ok := args[0].Text()
	if !ok || !slices.ContainsFunc(args, (*value.Value).IsUnknown) {
		return nil
	}
	var parts []*value.Value
	rest := args[1:]
	for {
		text, after, found := strings.Cut(spec, "%")
		parts = append(parts, value.NewString(text))
		if !found {
			break
		}
		switch {
		case strings.HasPrefix(after, "%"):
			parts = append(parts, value.NewString("%"))
		case after != "" && len(rest) > 0 && copies(after[0], rest[0]):
			parts, rest = append(parts, rest[0]), rest[1:]
		default:
			return nil
		}
		spec = after[1:]
	}
	if len(rest) > 0 {
		return nil
	}
	return value.Concat(parts...)
}

// copies reports whether a verb prints an argument as a template would.
func copies(verb byte, arg *value.Value) bool {
	switch _, whole := arg.Int(); verb {
	case 's':
		return arg.IsUnknown() || arg.IsPrimitive()
	case 'v':
		return arg.Kind() == value.String || arg.IsUnknown() && arg.IsBlank() == value.No && isScalar(arg)
	default:
		return verb == 'd' && whole && arg.Kind() == value.Number
	}
}

// formatList handles one list among scalars, which is how it is used on IDs and addresses.
func formatList(args []*value.Value) *value.Value {
	at := slices.IndexFunc(args, (*value.Value).IsSequence)
	if at < 1 {
		return nil
	}
	for i, arg := range args {
		if i != at && !isScalar(arg) {
			return nil
		}
	}
	var b builder
	list := args[at].AsList()
	b.inherit(list)
	for _, item := range list.Items() {
		row := slices.Clone(args)
		row[at] = item
		text := format(row)
		if text == nil || text.Kind() == value.Error {
			return nil
		}
		b.items = append(b.items, text)
	}
	return b.list()
}

func join(args []*value.Value) *value.Value {
	var parts []*value.Value
	for _, arg := range args[1:] {
		list := ordered(arg)
		if list == nil || !args[0].IsPrimitive() {
			return nil
		}
		for _, item := range list.Items() {
			parts = append(parts, args[0], item)
		}
	}
	return value.Concat(parts[min(1, len(parts)):]...)
}
