package eval

import (
	"maps"
	"slices"

	"github.com/planproof/terraform-provider-planproof/internal/source"
	"github.com/planproof/terraform-provider-planproof/internal/value"
)

// Block is a block's body as a [value.Object]. Its fields are the arguments that
// it writes, and for each type of nested block the list of them, with dynamic
// blocks expanded.
type Block struct {
	scope  scope
	body   *source.Body
	fields map[string]*value.Value
}

func newBlock(s scope, body *source.Body) *value.Value {
	return value.NewObject(&Block{scope: s, body: body}, 0)
}

// Keys implements [value.Object].
func (b *Block) Keys() []string { return slices.Sorted(maps.Keys(b.body.Arguments)) }

// Get implements [value.Object].
func (b *Block) Get(name string) *value.Value {
	argument := b.body.Arguments[name]
	if argument == nil {
		return nil
	}
	return memo(&b.fields, name, func() *value.Value {
		return b.scope.isolated(argument.Range, func() *value.Value { return b.scope.argument(argument) })
	})
}

// Position returns the block's first line.
func (b *Block) Position() (file string, line int) {
	return b.body.Range.Filename, b.body.Range.Start.Line
}

// PositionOf returns where an argument is written, or "" and 0.
func (b *Block) PositionOf(name string) (file string, line int) {
	if argument := b.body.Arguments[name]; argument != nil {
		return argument.Range.Filename, argument.Range.Start.Line
	}
	return "", 0
}

func (s scope) argument(argument *source.Argument) *value.Value {
	switch {
	case len(argument.Blocks) == 0:
		return s.eval(argument.Expr)
	case argument.Object:
		return newBlock(s, argument.Blocks[0].Body)
	}
	var blocks, causes []*value.Value
	var patterns []value.Pattern
	flags := value.Blocks
	for _, block := range argument.Blocks {
		if block.ForEach == nil {
			blocks = append(blocks, newBlock(s, block.Body))
			continue
		}
		forEach := s.isolated(block.ForEach.Range(), func() *value.Value { return s.eval(block.ForEach) })
		elements, uncertain, ok := iterate(forEach)
		for _, e := range elements {
			blocks = append(blocks, s.content(block, e))
		}
		flags |= uncertain
		if !ok || uncertain&value.Open != 0 {
			causes = append(causes, forEach)
			patterns = append(patterns, func() *value.Value {
				return s.content(block, element{value.DependsOn(forEach), value.DependsOn(forEach)})
			})
		}
	}
	if len(patterns) > 0 {
		return value.NewOpenBlocks(blocks, patterns, causes)
	}
	return value.NewList(blocks, flags)
}

// content returns what a dynamic block writes for one element.
func (s scope) content(block *source.Block, e element) *value.Value {
	iterator := value.NewMap(map[string]*value.Value{"key": e.key, "value": e.value}, 0)
	return newBlock(s.bind(block.Iterator, iterator), block.Body)
}
