package packet

// node is a set of packets over field and the fields after it. nil is the
// empty set and full is every packet. Any other node has at least two
// segments, the first starting at zero, and no two neighbours are equal.
type node struct {
	field Field
	hash  uint64
	segs  segments
}

// segment covers the points from its own start to that of the next segment.
type segment struct {
	from Point
	then *node
}

type segments []segment

var full = &node{field: NumFields, hash: 1}

// add appends a segment, unless the previous one already says the same.
func (s segments) add(from Point, then *node) segments {
	if len(s) > 0 && equal(s[len(s)-1].then, then) {
		return s
	}
	return append(s, segment{from, then})
}

// node copies the segments into a node, so that callers can build on the stack.
func (s segments) node(f Field) *node {
	if len(s) == 1 {
		return s[0].then
	}
	const prime = 0x9e3779b97f4a7c15
	hash := uint64(f) + 2
	for _, seg := range s {
		hash = (hash ^ seg.from.hi ^ seg.from.lo) * prime
		if seg.then != nil {
			hash = (hash>>29 ^ hash ^ seg.then.hash) * prime
		}
	}
	own := make(segments, len(s))
	copy(own, s)
	return &node{field: f, hash: hash, segs: own}
}

// is reports whether n consists of exactly these segments, so it can be reused.
func (n *node) is(s segments) bool {
	if len(n.segs) != len(s) {
		return false
	}
	for i := range s {
		if n.segs[i] != s[i] {
			return false
		}
	}
	return true
}

// end returns the last point of segment i.
func (n *node) end(i int) Point {
	if i+1 == len(n.segs) {
		return lastPoint
	}
	return n.segs[i+1].from.prev()
}

// find returns the segment that holds p, which is segment lo or a later one.
func (n *node) find(lo int, p Point) int {
	for hi := len(n.segs); hi-lo > 1; {
		if mid := (lo + hi) / 2; p.less(n.segs[mid].from) {
			hi = mid
		} else {
			lo = mid
		}
	}
	return lo
}

func equal(a, b *node) bool {
	if a == b {
		return true
	}
	if a == nil || b == nil || a.hash != b.hash || a.field != b.field || len(a.segs) != len(b.segs) {
		return false
	}
	for i, seg := range a.segs {
		if seg.from != b.segs[i].from || !equal(seg.then, b.segs[i].then) {
			return false
		}
	}
	return true
}

type fieldMask uint16

func (m fieldMask) free(n *node, done map[*node]*node) *node {
	if n == nil || m>>n.field == 0 {
		return n
	}
	if out, ok := done[n]; ok {
		return out
	}
	var out *node
	if m&(1<<n.field) != 0 {
		var parts []Set
		for _, seg := range n.segs {
			then := m.free(seg.then, done)
			if then != nil && (len(parts) == 0 || parts[len(parts)-1].root != then) {
				parts = append(parts, Set{then})
			}
		}
		out = UnionOf(parts...).root
	} else {
		segs := make(segments, 0, onStack)
		for _, seg := range n.segs {
			segs = segs.add(seg.from, m.free(seg.then, done))
		}
		if out = n; !n.is(segs) {
			out = segs.node(n.field)
		}
	}
	done[n] = out
	return out
}
