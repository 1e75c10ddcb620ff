package check_test

import (
	"path/filepath"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// BenchmarkScale is a whole check, from the plan's bytes to the report's.
func BenchmarkScale(b *testing.B) {
	for _, size := range []string{"1k", "10k"} {
		b.Run(size, func(b *testing.B) {
			for b.Loop() {
				render(b, checkFolder(b, filepath.Join("testdata", "scale"), "src", size+".plan.json.gz"), report.JSON)
			}
		})
	}
}

// BenchmarkScaleWithoutSource is the worst case for the prover: any peering may
// join any two networks, and any route table may be on any subnet.
func BenchmarkScaleWithoutSource(b *testing.B) {
	for _, size := range []string{"1k", "10k"} {
		b.Run(size, func(b *testing.B) {
			for b.Loop() {
				render(b, checkFolder(b, filepath.Join("testdata", "scale"), "none", size+".plan.json.gz"), report.JSON)
			}
		})
	}
}
