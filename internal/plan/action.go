package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Action is what happens to an object.
type Action uint8

// The actions. An object that a plan does not mention has NoOp too.
const (
	NoOp Action = iota
	Create
	// Read is a data source that is put off until apply.
	Read
	Update
	// Replace destroys the old object and makes a new one, in either order.
	Replace
	Delete
	// Forget drops an object from the state and leaves it running.
	Forget
	// CreateAndForget makes a new object and leaves the old one running.
	CreateAndForget
)

// actionVerbs gives each action's verbs, sorted.
var actionVerbs = [...]string{
	NoOp:            "no-op",
	Create:          "create",
	Read:            "read",
	Update:          "update",
	Replace:         "create,delete",
	Delete:          "delete",
	Forget:          "forget",
	CreateAndForget: "create,forget",
}

// String returns the action's name.
func (a Action) String() string {
	if a == Replace || a == CreateAndForget {
		return "replace"
	}
	return actionVerbs[a]
}

// Creates reports whether the action makes a new object from the configuration.
func (a Action) Creates() bool { return a == Create || a == Replace || a == CreateAndForget }

// parseAction ignores the order of the verbs, on which Terraform and OpenTofu differ.
func parseAction(verbs []string) (Action, error) {
	if len(verbs) == 0 {
		return NoOp, errors.New("has no actions, which Terraform always writes; " + howToMake)
	}
	if len(verbs) > 1 {
		verbs = slices.Sorted(slices.Values(verbs))
	}
	for action, known := range actionVerbs {
		if known == strings.Join(verbs, ",") {
			return Action(action), nil
		}
	}
	return NoOp, fmt.Errorf("has the unknown action %q: upgrade planproof, or make the plan with an older Terraform", verbs)
}
