package packet

import "sync"

// onStack is how many segments are built without a temporary allocation.
const onStack = 12

// workspace is the memory of one operation.
type workspace struct {
	// stack holds the segments of the nodes under construction.
	stack segments
	// recent remembers results, since a diagram reaches one node by many ways.
	// Entries are valid only for the operation with the same serial.
	recent [256]struct {
		a, b, out *node
		serial    uint64
	}
	serial uint64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (op operation) run(a, b *node) *node {
	if out, ok := op.shortcut(a, b); ok {
		return out
	}
	w := workspaces.Get().(*workspace) //nolint:forcetypeassert // the pool holds nothing else
	w.serial++
	out := op.apply(w, a, b)
	workspaces.Put(w)
	return out
}

type operation uint8

const (
	intersection operation = iota
	union
	difference
)

// shortcut gives the result when it needs no look inside either operand.
func (op operation) shortcut(a, b *node) (*node, bool) {
	switch op {
	case intersection:
		switch {
		case a == nil || b == nil:
			return nil, true
		case b == full || a == b:
			return a, true
		case a == full:
			return b, true
		}
	case union:
		switch {
		case a == full || b == full:
			return full, true
		case b == nil || a == b:
			return a, true
		case a == nil:
			return b, true
		}
	case difference:
		switch {
		case a == nil || b == full || a == b:
			return nil, true
		case b == nil:
			return a, true
		}
	}
	return nil, false
}

// absorbing returns, for each side, the operand that decides the result alone.
func (op operation) absorbing() (left, right *node) {
	switch op {
	case union:
		return full, full
	case difference:
		return nil, full
	default:
		return nil, nil
	}
}

func (op operation) apply(w *workspace, a, b *node) *node {
	if out, ok := op.shortcut(a, b); ok {
		return out
	}
	slot := &w.recent[(a.hash*31+b.hash)>>56]
	if slot.serial != w.serial || slot.a != a || slot.b != b {
		out := op.merge(w, a, b)
		slot.a, slot.b, slot.out, slot.serial = a, b, out, w.serial
	}
	return slot.out
}

// merge walks the segments of both operands together.
func (op operation) merge(w *workspace, a, b *node) *node {
	field := min(a.field, b.field)
	// An operand that does not cut this field is one segment that covers it.
	x, y := a, b
	if a.field != field {
		x = &node{segs: segments{{then: a}}}
	}
	if b.field != field {
		y = &node{segs: segments{{then: b}}}
	}

	base := len(w.stack)
	left, right := op.absorbing()
	var at Point
	for i, j := 0, 0; ; {
		p, q := x.segs[i].then, y.segs[j].then
		if then := op.apply(w, p, q); len(w.stack) == base || !equal(w.stack[len(w.stack)-1].then, then) {
			w.stack = append(w.stack, segment{at, then})
		}

		// Jumping over what an absorbing segment hides makes a small set
		// cheap to intersect with a large one.
		end := x.end(i)
		if other := y.end(j); p != left && (q == right || other.less(end)) {
			end = other
		}
		if end == lastPoint {
			break
		}
		at = end.next()
		i, j = x.advance(i, at), y.advance(j, at)
	}

	out := w.stack[base:]
	w.stack = w.stack[:base]
	switch {
	case a.field == field && a.is(out):
		return a
	case b.field == field && b.is(out):
		return b
	}
	return out.node(field)
}

// advance is find for a point that is usually in segment i or the next.
func (n *node) advance(i int, p Point) int {
	switch {
	case i+1 == len(n.segs) || p.less(n.segs[i+1].from):
		return i
	case p == n.segs[i+1].from:
		return i + 1
	}
	return n.find(i+1, p)
}

// overlap is intersection that stops at the first common packet.
func overlap(a, b *node) bool {
	if out, ok := intersection.shortcut(a, b); ok {
		return out != nil
	}
	if b.field < a.field || b.field == a.field && len(b.segs) < len(a.segs) {
		a, b = b, a
	}
	j := 0
	for i, seg := range a.segs {
		switch {
		case seg.then == nil:
		case a.field != b.field:
			if overlap(seg.then, b) {
				return true
			}
		default:
			j = b.find(j, seg.from)
			for k, end := j, a.end(i); k < len(b.segs) && !end.less(b.segs[k].from); k++ {
				if overlap(seg.then, b.segs[k].then) {
					return true
				}
			}
		}
	}
	return false
}
