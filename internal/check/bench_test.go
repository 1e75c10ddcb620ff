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
