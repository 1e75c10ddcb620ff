package packet

// onStack is how many segments are built without a temporary allocation.
const onStack = 12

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

func (op operation) apply(a, b *node) *node {
	if out, ok := op.shortcut(a, b); ok {
		return out
	}
	field := min(a.field, b.field)
	// An operand that does not cut this field is one segment that covers it.
	x, y := a, b
	if a.field != field {
		x = &node{segs: segments{{then: a}}}
	}
	if b.field != field {
		y = &node{segs: segments{{then: b}}}
	}

	out := make(segments, 0, onStack)
	left, right := op.absorbing()
	var last struct{ a, b, out *node } // runs of segments often repeat one pair
	var at Point
	for i, j := 0, 0; ; {
		p, q := x.segs[i].then, y.segs[j].then
		then, ok := op.shortcut(p, q)
		if !ok {
			if p != last.a || q != last.b {
				last.a, last.b, last.out = p, q, op.apply(p, q)
			}
			then = last.out
		}
		out = out.add(at, then)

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
