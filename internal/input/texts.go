package input

import (
	"os"
	"path/filepath"

	"github.com/planproof/terraform-provider-planproof/internal/estate"
	"github.com/planproof/terraform-provider-planproof/internal/plan"
)

// Text is the JSON of a plan or a state, and the name of its stack.
type Text struct {
	Name    string
	Content []byte
}

// TextError says which of several texts could not be read.
type TextError struct {
	Index int
	Err   error
}

func (e *TextError) Error() string { return e.Err.Error() }

func (e *TextError) Unwrap() error { return e.Err }

// FromTexts reads plans that are already in memory. It looks for no source but
// that in sourceDir, if one is given, which must match a plan.
func FromTexts(texts []Text, sourceDir string) (*estate.Estate, error) {
	stacks := make([]estate.Stack, len(texts))
	for i, text := range texts {
		p, err := plan.Parse(text.Content)
		if err != nil {
			return nil, &TextError{i, err}
		}
		stacks[i] = estate.Stack{Name: text.Name, Plan: p}
	}
	if sourceDir == "" {
		return estate.New(stacks...)
	}

	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	o := Options{Source: filepath.Clean(sourceDir), Dir: dir}
	var refused error
	matched := false
	for i := range stacks {
		if stacks[i].Plan.IsState {
			continue
		}
		tree, err := o.loadNamed(o.sourceOptions(stacks[i]))
		if err == nil {
			err = bind(&stacks[i], tree)
		}
		if matched = matched || err == nil; refused == nil {
			refused = err
		}
	}
	if !matched && refused != nil {
		return nil, refused
	}
	return estate.New(stacks...)
}
