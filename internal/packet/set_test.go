package packet

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
)

// The brute-force universe: three fields, each with a few points at both ends
// of its range and around the carry between the two halves of a point.
var (
	testFields = [3]Field{Via, DstAddr, SrcParty}
	testPoints = [...]Point{
		{}, {lo: 1}, {lo: 2}, {lo: lastPoint.lo}, {hi: 1}, {hi: 1, lo: 1}, lastPoint.prev(), lastPoint,
	}
)

const side = len(testPoints)

// cube says for each test packet whether it is in a set. Point i stands for all
// points up to the next test point, so the cube describes the whole set.
type cube [side * side * side]bool

func coordinates(i int) [3]int { return [3]int{i / side / side, i / side % side, i % side} }

func testPacket(i int) (p Packet) {
	for axis, at := range coordinates(i) {
		p[testFields[axis]] = testPoints[at]
	}
	return p
}

func randomLeaf(rng *rand.Rand) (Set, cube) {
	axis := rng.IntN(3)
	var ranges []Range
	var in [side]bool
	for range rng.IntN(4) {
		lo, hi := rng.IntN(side), rng.IntN(side)
		r := Range{testPoints[lo], lastPoint}
		if hi+1 < side {
			r.Hi = testPoints[hi+1].prev()
		}
		ranges = append(ranges, r)
		for i := lo; i <= hi; i++ {
			in[i] = true
		}
	}
	var c cube
	for i := range c {
		c[i] = in[coordinates(i)[axis]]
	}
	return Where(testFields[axis], ranges...), c
}

func (c cube) free(axis int) (out cube) {
	stride := [3]int{side * side, side, 1}[axis]
	for i := range c {
		base := i - coordinates(i)[axis]*stride
		for at := range side {
			out[i] = out[i] || c[base+at*stride]
		}
	}
	return out
}

func randomSet(rng *rand.Rand, depth int) (Set, cube) {
	if depth == 0 {
		return randomLeaf(rng)
	}
	s, a := randomSet(rng, depth-1)
	t, b := randomSet(rng, rng.IntN(depth))
	combine := func(keep func(x, y bool) bool) (c cube) {
		for i := range c {
			c[i] = keep(a[i], b[i])
		}
		return c
	}
	switch rng.IntN(7) {
	case 0, 1:
		return s.Intersect(t), combine(func(x, y bool) bool { return x && y })
	case 2, 3:
		return s.Union(t), combine(func(x, y bool) bool { return x || y })
	case 4:
		return s.Minus(t), combine(func(x, y bool) bool { return x && !y })
	case 5:
		return All().Minus(s), combine(func(x, _ bool) bool { return !x })
	}
	axis := rng.IntN(3)
	return s.Free(testFields[axis]), a.free(axis)
}

func TestSetsAgreeWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	seen := map[cube]Set{}
	for round := range 4000 {
		s, want := randomSet(rng, 1+round%5)
		for i, in := range want {
			if s.Contains(testPacket(i)) != in {
				t.Fatalf("round %d: packet %v: in the set = %v, want %v", round, coordinates(i), !in, in)
			}
		}

		least := slices.Index(want[:], true)
		first, ok := s.First()
		if ok != (least >= 0) || s.Empty() == ok || ok && first != testPacket(least) {
			t.Fatalf("round %d: First = %v, %v; want packet %d", round, first, ok, least)
		}

		axis := round % 3
		values, shadow := Where(testFields[axis], s.Values(testFields[axis])...), want.free((axis+1)%3).free((axis+2)%3)
		for i, in := range shadow {
			if values.Contains(testPacket(i)) != in {
				t.Fatalf("round %d: Values of axis %d is wrong at %v", round, axis, coordinates(i))
			}
		}

		if earlier, ok := seen[want]; ok && !s.Equal(earlier) {
			t.Fatalf("round %d: one set has two forms", round)
		}
		other, c := randomSet(rng, round%3)
		if s.Equal(other) != (c == want) {
			t.Fatalf("round %d: Equal = %v", round, c != want)
		}
		if s.Overlaps(other) == s.Intersect(other).Empty() {
			t.Fatalf("round %d: Overlaps disagrees with Intersect", round)
		}
		seen[want] = s
	}
	if len(seen) < 500 {
		t.Fatalf("only %d distinct sets were tried", len(seen))
	}
}

func TestAddressesRoundTripAndKeepTheirOrder(t *testing.T) {
	var previous Point
	for _, text := range []string{"::1", "0.0.0.0", "10.0.0.4", "255.255.255.255", "2001:db8::1"} {
		addr := netip.MustParseAddr(text)
		p := Address(addr)
		if p.Address() != addr || p.Compare(previous) <= 0 {
			t.Errorf("%s became %s, after %s", addr, p.Address(), previous.Address())
		}
		previous = p
	}
}

func BenchmarkIntersectSmallWithLarge(b *testing.B) {
	var ranges []Range
	for i := range uint32(10000) {
		ranges = append(ranges, Numbers(4*i, 4*i+1))
	}
	large, small := Where(DstAddr, ranges...), Where(DstAddr, Numbers(20001, 20004))
	for b.Loop() {
		large.Intersect(small)
	}
}
