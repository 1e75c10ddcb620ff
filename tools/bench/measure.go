package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

type sample struct {
	wall time.Duration
	rss  int64 // bytes
}

// A contender is a command to time. Every run is checked, since failing early is a quick way to finish.
type contender struct {
	program string
	args    []string
	check   func(exit int, stdout []byte) error
	samples []sample
}

func (c *contender) run(ctx context.Context, dir string, counted bool) error {
	path, err := exec.LookPath(c.program)
	if err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, c.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr

	start := time.Now()
	err = cmd.Run()
	wall := time.Since(start)

	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return err
	}
	if err := c.check(cmd.ProcessState.ExitCode(), stdout.Bytes()); err != nil {
		return fmt.Errorf("%w\n%s", err, &stderr)
	}
	if counted {
		c.samples = append(c.samples, sample{wall: wall, rss: peakRSS(cmd.ProcessState)})
	}
	return nil
}

func (c *contender) median() sample {
	walls, sizes := make([]time.Duration, len(c.samples)), make([]int64, len(c.samples))
	for i, s := range c.samples {
		walls[i], sizes[i] = s.wall, s.rss
	}
	return sample{wall: median(walls), rss: median(sizes)}
}

func median[T ~int64](values []T) T {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
