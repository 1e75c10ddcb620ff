package funcs

import (
	"errors"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

var (
	startsWithFunc  = stringTest(strings.HasPrefix)
	endsWithFunc    = stringTest(strings.HasSuffix)
	strContainsFunc = stringTest(strings.Contains)

	urlEncodeFunc = stringFunc(func(s string) (string, error) { return url.QueryEscape(s), nil })

	// Paths are split at slashes on every machine, so that a verdict does not depend on where it is checked.
	baseNameFunc = stringFunc(func(s string) (string, error) { return path.Base(s), nil })
	dirNameFunc  = stringFunc(func(s string) (string, error) { return path.Dir(s), nil })
)

func stringTest(test func(s, part string) bool) function.Function {
	return define(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, param("str", cty.String), param("substr", cty.String))
}

// replaceFunc reads a search string between slashes as a regular expression.
var replaceFunc = define(cty.String, func(args []cty.Value) (cty.Value, error) {
	if search := args[1].AsString(); len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/' {
		return stdlib.RegexReplace(args[0], cty.StringVal(search[1:len(search)-1]), args[2])
	}
	return stdlib.Replace(args[0], args[1], args[2])
}, param("str", cty.String), param("substr", cty.String), param("replace", cty.String))

var timeCmpFunc = define(cty.Number, func(args []cty.Value) (cty.Value, error) {
	a, errA := time.Parse(time.RFC3339, args[0].AsString())
	b, errB := time.Parse(time.RFC3339, args[1].AsString())
	return cty.NumberIntVal(int64(a.Compare(b))), errors.Join(errA, errB)
}, param("timestamp_a", cty.String), param("timestamp_b", cty.String))
