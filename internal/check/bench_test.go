package check_test

import (
	"path/filepath"
	"testing"

	"github.com/planproof/terraform-provider-planproof/internal/check"
	"github.com/planproof/terraform-provider-planproof/internal/input"
	"github.com/planproof/terraform-provider-planproof/internal/policy"
	"github.com/planproof/terraform-provider-planproof/internal/report"
)

// BenchmarkScale is a whole check, from the plan's bytes to the report's.
func BenchmarkScale(b *testing.B) {
	dir := filepath.Join("testdata", "scale")
	p, err := policy.Load(filepath.Join(dir, "planproof.hcl"))
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []string{"1k", "10k"} {
		b.Run(size, func(b *testing.B) {
			for b.Loop() {
				e, err := input.Load(b.Context(), input.Options{Plans: []string{size + ".plan.json.gz"}, Source: "src", Dir: dir})
				if err != nil {
					b.Fatal(err)
				}
				m, err := check.New(e, p)
				if err != nil {
					b.Fatal(err)
				}
				r, err := m.Check()
				if err != nil {
					b.Fatal(err)
				}
				if _, err := report.Render(r, report.JSON, false); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
