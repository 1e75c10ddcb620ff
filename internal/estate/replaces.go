package estate

import "github.com/planproof/terraform-provider-planproof/internal/plan"

// Replaces returns the old object that the plan destroys to make this one, or nil.
func (r *Resource) Replaces() *Resource {
	if r.Action != plan.Replace {
		return nil
	}
	old := *r
	old.Action, old.values, old.current, old.root = plan.Delete, r.Change.Before, false, nil
	return &old
}
