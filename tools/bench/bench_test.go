package main

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheRightVerdictsAreTimed(t *testing.T) {
	dir := t.TempDir()
	plan, want, err := unpack("../../internal/check/testdata/scale", "1k", dir)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(filepath.Join(dir, plan)); err != nil || info.Size() < 1<<20 {
		t.Errorf("the plan is not unpacked: %v", err)
	}

	const name = "databases_never_call_apps"
	maps.DeleteFunc(want.Assertions, func(key string, _ answer) bool { return key != name })
	for _, c := range []struct {
		exit   int
		stdout string
		right  bool
	}{
		{1, `{"assertions": [{"name": "` + name + `", "verdict": "proved"}]}`, true},
		{1, `{"assertions": [{"name": "` + name + `", "verdict": "unknown"}]}`, false},
		{0, `{"assertions": []}`, false},
		{2, ``, false},
	} {
		if err := want.check(c.exit, []byte(c.stdout)); (err == nil) != c.right {
			t.Errorf("exit %d with %s: got %v", c.exit, c.stdout, err)
		}
	}
}

func TestConftestMustHaveRunARule(t *testing.T) {
	for stdout, ran := range map[string]bool{
		`[{"successes": 2, "failures": [{"msg": "no owner tag"}]}]`: true,
		`[{"successes": 0}]`: false,
		``:                   false,
	} {
		if err := checkConftest(1, []byte(stdout)); (err == nil) != ran {
			t.Errorf("%s: got %v", stdout, err)
		}
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]int64{9, 1, 4}), median([]int64{9, 1, 4, 6}); odd != 4 || even != 5 {
		t.Errorf("got %d and %d, want 4 and 5", odd, even)
	}
}
