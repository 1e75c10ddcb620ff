package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"
)

const (
	maxSuggestions = 3

	// Below this length, nearly every name has the given one in it.
	minPartLength = 4
)

// Suggest returns up to three known names that given may be a slip for, best first. A name is near if it
// takes few edits, or if given is a part of it, as when a module path is left out.
func Suggest(given string, known []string) []string {
	type candidate struct {
		name  string
		edits int
	}
	given = strings.ToLower(given)
	limit := min(max(2, len(given)/3), len(given)-1)

	var near []candidate
	for _, name := range known {
		lower := strings.ToLower(name)
		edits := levenshtein.Distance(given, lower, nil)
		if len(given) >= minPartLength && strings.Contains(lower, given) {
			edits = min(edits, 2)
		}
		if edits <= limit {
			near = append(near, candidate{name, edits})
		}
	}
	slices.SortFunc(near, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.edits, b.edits), cmp.Compare(len(a.name), len(b.name)), cmp.Compare(a.name, b.name))
	})

	var names []string
	for _, c := range slices.Compact(near) {
		if len(names) == maxSuggestions || c.edits > near[0].edits+1 {
			break
		}
		names = append(names, c.name)
	}
	return names
}

// advise is the fix for a word that is not among the known ones: the nearest, or else all of them.
func advise(given string, known []string) string {
	if near := Suggest(given, known); len(near) > 0 {
		return fmt.Sprintf("did you mean %q?", near[0])
	}
	return "use " + alternatives(known)
}

func alternatives(words []string) string {
	var list strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			list.WriteString(" or ")
		default:
			list.WriteString(", ")
		}
		list.WriteString(strconv.Quote(word))
	}
	return list.String()
}

// oneOf returns a parser for a closed set of lower-case words, which takes them in any letter case.
func oneOf[T ~string](allowed ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		words := make([]string, len(allowed))
		for i, word := range allowed {
			if strings.EqualFold(text, string(word)) {
				return word, nil
			}
			words[i] = string(word)
		}
		return "", fmt.Errorf("%q is not allowed; %s", text, advise(text, words))
	}
}
