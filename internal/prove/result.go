package prove

import (
	"cmp"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/network"
)

// and returns the result of two claims that must both hold.
func (r Result) and(other Result) Result {
	rank := [...]int{Proved: 0, Unknown: 1, Violated: 2}
	if rank[other.Verdict] > rank[r.Verdict] {
		return other
	}
	if other.Verdict == r.Verdict {
		r.Paths = slices.Concat(r.Paths, other.Paths)
		r.BlockedBy = slices.Concat(r.BlockedBy, other.BlockedBy)
		r.Doubts = slices.Concat(r.Doubts, other.Doubts)
		r.Assumptions = slices.Concat(r.Assumptions, other.Assumptions)
		r.Notes = slices.Concat(r.Notes, other.Notes)
	}
	return r
}

// unless withholds a proof for as long as any of the doubts stands.
func (r Result) unless(doubts ...*network.Doubt) Result {
	if len(doubts) == 0 {
		return r
	}
	return r.and(undecided(doubts))
}

// given records what a verdict takes for granted. If the user has withdrawn one
// of the premises, the verdict falls with it.
func (r Result) given(premises []network.Premise) Result {
	for _, premise := range premises {
		switch {
		case premise.Doubt == nil:
			r.Assumptions = append(r.Assumptions, premise.Assumption)
		case r.Verdict == Unknown:
			r.Doubts = append(r.Doubts, *premise.Doubt)
		default:
			r = undecided([]*network.Doubt{premise.Doubt})
		}
	}
	return r
}

func undecided(doubts []*network.Doubt) Result {
	r := Result{Verdict: Unknown}
	for _, d := range doubts {
		if d != network.Beyond {
			r.Doubts = append(r.Doubts, *d)
		}
	}
	return r
}

// tidy sorts the lists and removes repeats, so that equal inputs give equal bytes.
func (r Result) tidy() Result {
	if r.Verdict == Unknown {
		r.Assumptions = nil
	}
	r.BlockedBy = sortedSet(r.BlockedBy, compareEvidence)
	r.Notes = sortedSet(r.Notes, compareEvidence)
	r.Assumptions = sortedSet(r.Assumptions, cmp.Compare)
	r.Doubts = sortedSet(r.Doubts, func(a, b network.Doubt) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Detail, b.Detail))
	})
	return r
}

func compareEvidence(a, b network.Evidence) int {
	return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Detail, b.Detail))
}

func sortedSet[T any](items []T, compare func(a, b T) int) []T {
	slices.SortStableFunc(items, compare)
	return slices.CompactFunc(items, func(a, b T) bool { return compare(a, b) == 0 })
}
