package policy

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/zclconf/go-cty/cty"
)

func (p *parser) tenancy(_ string, b *body) {
	p.unique(b, identity{kind: "block", name: "tenancy"}, "merge the two")
	b.require(`["team-*"]`, "namespaces")
	p.policy.Tenancy = &Tenancy{
		Namespaces:   list(b, "namespaces", text),
		ProfileLevel: single(b, "profile_level", 1, profileLevel),
		TenantLabel:  single(b, "tenant_label", "", text),
		Admins:       list(b, "admins", subject),
		AdminLabel:   single(b, "admin_label", "", label),
		Pos:          posOf(b.header),
	}
}

func profileLevel(v cty.Value) (int, error) {
	if n, ok := wholeNumber(v); ok && n >= 1 && n <= 3 {
		return int(n), nil
	}
	return 0, errors.New("there is no such level; write 1, 2 or 3, without quotes")
}

var (
	subject = shaped(`^(Group|User):.|^ServiceAccount:(.+/.|.*\*)`, `"Group:NAME", "User:NAME" or "ServiceAccount:NAMESPACE/NAME"`)
	label   = shaped(`^[^=]+=`, `"KEY=VALUE"`)
)

func shaped(pattern, form string) reader[string] {
	re := regexp.MustCompile(pattern)
	return textAs(func(s string) (string, error) {
		if !re.MatchString(s) {
			return "", fmt.Errorf("%q has the wrong form; write %s", s, form)
		}
		return s, nil
	})
}
