// Command bench times planproof against conftest on the 10,043-resource plan, and fails if planproof
// is slower or wrong. Run it from the repository's root, as `make bench` does.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"text/tabwriter"
	"time"
)

type options struct {
	planproof, conftest string
	scenario, size      string
	runs                int
}

func main() {
	var o options
	flag.StringVar(&o.planproof, "planproof", "bin/planproof", "the planproof `program`")
	flag.StringVar(&o.conftest, "conftest", "conftest", "the conftest `program`")
	flag.StringVar(&o.scenario, "scenario", "internal/check/testdata/scale", "the scenario's `folder`")
	flag.StringVar(&o.size, "case", "10k", "the scenario's `case`")
	flag.IntVar(&o.runs, "runs", 7, "how many `times` to run each program")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, w io.Writer) error {
	if o.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	dir, err := os.MkdirTemp("", "planproof-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // A leftover temporary folder does no harm.

	plan, want, err := unpack(o.scenario, o.size, dir)
	if err != nil {
		return err
	}
	ours := &contender{program: o.planproof, check: want.check,
		args: []string{"check", plan, "--source", "src", "--only", "assertions", "--format", "json"}}
	theirs := &contender{program: o.conftest, check: checkConftest,
		args: []string{"test", plan, "--policy", "policy", "--output", "json"}}

	// Taking turns spreads any other load over both. The first round only warms the page cache.
	for round := range o.runs + 1 {
		for _, c := range []*contender{ours, theirs} {
			if err := c.run(ctx, dir, round > 0); err != nil {
				return fmt.Errorf("%s: %w", filepath.Base(c.program), err)
			}
		}
	}

	a, b := ours.median(), theirs.median()
	fmt.Fprintf(w, "%s, median of %d runs on %s/%s with %d cores; all %d verdicts are right\n\n",
		plan, o.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), len(want.Assertions))
	if err := printTable(w, a, b); err != nil {
		return err
	}
	if a.wall > b.wall {
		return errors.New("planproof is slower than conftest")
	}
	return nil
}

func printTable(w io.Writer, ours, theirs sample) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "\twall time\tpeak RSS")
	fmt.Fprintf(table, "planproof\t%v\t%d MiB\n", ours.wall.Round(time.Millisecond), ours.rss>>20)
	fmt.Fprintf(table, "conftest\t%v\t%d MiB\n", theirs.wall.Round(time.Millisecond), theirs.rss>>20)
	fmt.Fprintf(table, "ratio\t%.2f\t%.2f\n", float64(ours.wall)/float64(theirs.wall), float64(ours.rss)/float64(max(theirs.rss, 1)))
	return table.Flush()
}
