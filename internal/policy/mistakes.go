package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// A Mistake is one thing wrong with the file.
type Mistake struct {
	Pos
	Column  int
	Message string // the cause, then the fix
}

func (m Mistake) String() string { return fmt.Sprintf("%s:%d: %s", m.Pos, m.Column, m.Message) }

// InvalidError holds every mistake in a file, in file order, and prints one a line.
type InvalidError struct {
	Mistakes []Mistake
}

func (e *InvalidError) Error() string {
	lines := make([]string, len(e.Mistakes))
	for i, m := range e.Mistakes {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// mistakes collects instead of stopping, so that one run reports them all.
type mistakes struct{ found []Mistake }

func (m *mistakes) add(at hcl.Range, format string, args ...any) {
	m.found = append(m.found, Mistake{Pos: posOf(at), Column: at.Start.Column, Message: fmt.Sprintf(format, args...)})
}

func (m *mistakes) err() error {
	if len(m.found) == 0 {
		return nil
	}
	slices.SortStableFunc(m.found, func(a, b Mistake) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return &InvalidError{Mistakes: m.found}
}

func posOf(r hcl.Range) Pos { return Pos{File: r.Filename, Line: r.Start.Line} }
