package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Fields are a claim's attributes as the provider takes them: all text, and
// left out where they are nil.
type Fields struct {
	Name                                    string
	Expect, Protocol, Mode, Level, IfAbsent *string
	From, To, Data                          []string
	Ports, Regions, AllowFQDNs              []string
}

// FieldError is a mistake in one attribute of a claim.
type FieldError struct {
	Attribute string
	// Index is that of the list's element at fault, or -1.
	Index int
	// Together is set if the attribute is wrong only in view of the others.
	Together bool
	Err      error
}

func (e *FieldError) Error() string { return e.Attribute + ": " + e.Err.Error() }

func (e *FieldError) Unwrap() error { return e.Err }

type fieldReader struct{ mistakes []*FieldError }

func (r *fieldReader) add(attribute string, index int, format string, args ...any) {
	r.mistakes = append(r.mistakes, &FieldError{Attribute: attribute, Index: index, Err: fmt.Errorf(format, args...)})
}

func scalar[T any](r *fieldReader, attribute string, text *string, byDefault T, parse func(string) (T, error)) T {
	if text == nil {
		return byDefault
	}
	v, err := parse(*text)
	if err != nil {
		r.add(attribute, -1, "%w", err)
		return byDefault
	}
	return v
}

func elements[T any](r *fieldReader, attribute string, texts []string, parse func(string) (T, error)) []T {
	if texts != nil && len(texts) == 0 && attribute != "allow_fqdns" {
		r.add(attribute, -1, "the list is empty, and a claim is never true because it is empty; add an item, or leave it out")
	}
	var out []T
	for i, text := range texts {
		if v, err := parse(text); err != nil {
			r.add(attribute, i, "%w", err)
		} else {
			out = append(out, v)
		}
	}
	return out
}

// Claim checks the fields by the rules of planproof.hcl, and fills in the
// defaults. Expect defaults to Reachable, and may be Resident.
func (f Fields) Claim(pos Pos) (Claim, []*FieldError) {
	r := &fieldReader{}
	endpoint := func(text string) (Endpoint, error) {
		if strings.TrimSpace(text) == "" {
			return Endpoint{}, errors.New("an endpoint cannot be empty")
		}
		return Endpoint{Text: text, Pos: pos}, nil
	}
	c := Claim{
		Name: f.Name, Pos: pos, Protocol: Any,
		Expect:       scalar(r, "expect", f.Expect, Reachable, oneOf(Reachable, Unreachable, Private, Resident)),
		Mode:         scalar(r, "mode", f.Mode, Routed, ParseMode),
		Level:        scalar(r, "level", f.Level, LevelError, oneOf(LevelError, LevelWarning)),
		SkipIfAbsent: scalar(r, "if_absent", f.IfAbsent, "error", oneOf("error", "skip")) == "skip",
		From:         elements(r, "from", f.From, endpoint),
		To:           elements(r, "to", f.To, endpoint),
		Data:         elements(r, "data", f.Data, endpoint),
		Regions:      elements(r, "regions", f.Regions, ParseRegion),
		AllowFQDNs:   elements(r, "allow_fqdns", f.AllowFQDNs, ParseFQDN),
	}
	if c.Expect == Reachable || c.Expect == Private {
		c.Protocol = TCP
	}
	c.Protocol = scalar(r, "protocol", f.Protocol, c.Protocol, ParseProtocol)
	for _, ranges := range elements(r, "ports", f.Ports, ParsePorts) {
		c.Ports = append(c.Ports, ranges...)
	}
	// A bad element leaves its list given, but a bad keyword hides what else belongs.
	if alone := len(r.mistakes); !slices.ContainsFunc(r.mistakes, func(e *FieldError) bool { return e.Index < 0 }) {
		r.together(f, c)
		for _, mistake := range r.mistakes[alone:] {
			mistake.Together = true
		}
	}
	return c, r.mistakes
}

// together checks which attributes go with the kind of claim.
func (r *fieldReader) together(f Fields, c Claim) {
	require := func(attribute string, given bool, why string) {
		if !given {
			r.add(attribute, -1, "this is required, %s", why)
		}
	}
	refuse := func(attribute string, given bool, why string) {
		if given {
			r.add(attribute, -1, "this has no meaning %s; remove it", why)
		}
	}
	if c.Expect == Resident {
		require("regions", f.Regions != nil, `to say where things may be, such as ["uaenorth"]`)
		require("from", f.From != nil || f.Data != nil, `unless "data" is given`)
		refuse("to", f.To != nil && f.From == nil, `without "from"`)
		refuse("allow_fqdns", len(f.AllowFQDNs) > 0 && f.From == nil, `without "from"`)
		refuse("protocol", f.Protocol != nil, "in a residency claim, which covers all traffic")
		refuse("ports", f.Ports != nil, "in a residency claim, which covers all traffic")
		return
	}
	require("from", f.From != nil, "to say whose traffic the claim is about")
	require("to", f.To != nil, "to say where the traffic goes")
	refuse("ports", f.Ports != nil && c.Protocol == ICMP, "for icmp")
	refuse("regions", f.Regions != nil, `unless expect = "resident"`)
	refuse("data", f.Data != nil, `unless expect = "resident"`)
	refuse("allow_fqdns", len(f.AllowFQDNs) > 0, `unless expect = "resident"`)
}
