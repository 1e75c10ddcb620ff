package plan

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// reader walks a JSON document. It keeps its first error, after which every
// method does nothing, so that callers read as the format does.
type reader struct {
	data []byte
	dec  jsontext.Decoder
	err  error
	// names holds one copy of each object key, since resources repeat them.
	names map[string]string
	// pending holds the elements of the collections that are being read.
	pending []Value
}

// maxNames bounds the keys that a pooled reader remembers.
const maxNames = 4096

var readers = sync.Pool{New: func() any { return &reader{names: map[string]string{}} }}

func newReader(data []byte) *reader {
	r, _ := readers.Get().(*reader)
	r.data, r.err = data, nil
	// A bytes.Buffer is read in place, without copying.
	r.dec.Reset(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return r
}

func (r *reader) release() {
	r.data = nil
	r.dec.Reset(new(bytes.Buffer))
	readers.Put(r)
}

// parseValue decodes JSON whose syntax was checked before. No JSON is null.
func parseValue(raw []byte) *Value {
	if len(raw) == 0 {
		return &Value{Kind: Null}
	}
	r := newReader(raw)
	defer r.release()
	v := r.value()
	return &v
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// peek returns the kind of the next token, or 0 after an error.
func (r *reader) peek() jsontext.Kind {
	if r.err != nil {
		return 0
	}
	kind := r.dec.PeekKind()
	if kind == 0 {
		r.token()
	}
	return kind
}

func (r *reader) token() {
	if r.err == nil {
		_, r.err = r.dec.ReadToken()
	}
}

// raw returns the next value as a slice of the input.
func (r *reader) raw() []byte {
	if r.err != nil {
		return nil
	}
	raw, err := r.dec.ReadValue()
	if err != nil {
		r.err = err
		return nil
	}
	end := int(r.dec.InputOffset())
	return r.data[end-len(raw) : end : end]
}

// is reports whether the next value has the given kind. It passes over a null,
// and fails on anything else.
func (r *reader) is(kind jsontext.Kind, what string) bool {
	next := r.peek()
	if next == kind {
		return true
	}
	if r.raw(); next != 'n' {
		r.fail(&shapeError{fmt.Sprintf("%s should be %s", r.dec.StackPointer(), what)})
	}
	return false
}

// fields yields an object's keys. The caller must read each one's value.
func (r *reader) fields() iter.Seq[string] {
	return func(yield func(string) bool) {
		if !r.is('{', "an object") {
			return
		}
		for r.token(); r.peek() == '"'; {
			if !yield(r.name()) {
				return
			}
		}
		r.token()
	}
}

// elements yields once for each element of an array, which the caller must read.
func (r *reader) elements() func(func() bool) {
	return func(yield func() bool) {
		if !r.is('[', "an array") {
			return
		}
		for r.token(); r.peek() != ']' && r.err == nil; {
			if !yield() {
				return
			}
		}
		r.token()
	}
}

func (r *reader) unquoted() []byte {
	if !r.is('"', "a string") {
		return nil
	}
	raw := r.raw()
	if len(raw) < 2 {
		return nil
	}
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	// The only error left is invalid UTF-8, which comes back replaced.
	text, _ := jsontext.AppendUnquote(nil, raw)
	return text
}

func (r *reader) text() string { return string(r.unquoted()) }

// name reads a string that is likely to recur.
func (r *reader) name() string {
	text := r.unquoted()
	name, ok := r.names[string(text)]
	if !ok {
		if name = string(text); len(r.names) < maxNames {
			r.names[name] = name
		}
	}
	return name
}

func (r *reader) flag() bool {
	if r.peek() == 't' || r.is('f', "true or false") {
		return string(r.raw()) == "true"
	}
	return false
}

func (r *reader) value() Value {
	start := len(r.pending)
	var v Value
	switch r.peek() {
	case '"':
		return Value{Kind: String, Text: r.text()}
	case '0':
		return Value{Kind: Number, Text: string(r.raw())}
	case 't':
		r.token()
		return Value{Kind: Bool, Text: "true"}
	case 'f':
		r.token()
		return Value{Kind: Bool, Text: "false"}
	case '[':
		v.Kind = Array
		for range r.elements() {
			elem := r.value()
			r.pending = append(r.pending, elem)
		}
	case '{':
		v.Kind = Map
		for name := range r.fields() {
			elem := r.value()
			elem.Name = name
			r.pending = append(r.pending, elem)
		}
	default:
		r.token()
		return Value{Kind: Null}
	}
	if len(r.pending) > start {
		v.Elems = slices.Clone(r.pending[start:])
		clear(r.pending[start:])
		r.pending = r.pending[:start]
	}
	if v.Kind == Map {
		v.sortFields()
	}
	return v
}
