package packet

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"net/netip"
)

// Point is one value of a field. It is wide enough for an IPv6 address, so
// that every field shares one algebra.
type Point struct{ hi, lo uint64 }

var lastPoint = Point{math.MaxUint64, math.MaxUint64}

// Number returns the point for a port, a protocol or an index.
func Number(n uint32) Point { return Point{lo: uint64(n)} }

// Address returns the point for an IP address. IPv4 lies in ::ffff:0:0/96.
func Address(a netip.Addr) Point {
	b := a.As16()
	return Point{binary.BigEndian.Uint64(b[:8]), binary.BigEndian.Uint64(b[8:])}
}

// Number is the inverse of [Number]. Larger points saturate.
func (p Point) Number() uint32 {
	if p.hi != 0 || p.lo > math.MaxUint32 {
		return math.MaxUint32
	}
	return uint32(p.lo)
}

// Address is the inverse of [Address].
func (p Point) Address() netip.Addr {
	var b [16]byte
	binary.BigEndian.PutUint64(b[:8], p.hi)
	binary.BigEndian.PutUint64(b[8:], p.lo)
	return netip.AddrFrom16(b).Unmap()
}

// Compare orders points as unsigned integers.
func (p Point) Compare(q Point) int {
	if p.hi != q.hi {
		return cmp.Compare(p.hi, q.hi)
	}
	return cmp.Compare(p.lo, q.lo)
}

func (p Point) less(q Point) bool { return p.hi < q.hi || p.hi == q.hi && p.lo < q.lo }

func (p Point) next() Point {
	lo, carry := bits.Add64(p.lo, 1, 0)
	return Point{p.hi + carry, lo}
}

func (p Point) prev() Point {
	lo, borrow := bits.Sub64(p.lo, 1, 0)
	return Point{p.hi - borrow, lo}
}

// Range is the points from Lo to Hi, both included. It is empty if Hi < Lo.
type Range struct{ Lo, Hi Point }

// Only returns the range that holds just p.
func Only(p Point) Range { return Range{p, p} }

// Numbers returns the range from lo to hi.
func Numbers(lo, hi uint32) Range { return Range{Number(lo), Number(hi)} }
