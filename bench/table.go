package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// cost is what something took. A measure that was not taken is zero.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes
}

// row sets a cost of sfnd beside a rival's.
type row struct {
	name   string
	ours   cost
	rival  string
	theirs cost
}

type table []row

// print also shows how each cost grew from the table of a smaller workspace, if there is one.
func (t table) print(w io.Writer, smaller table) error {
	var text strings.Builder
	text.WriteString("\ttime\tCPU\tmemory\tbeside\ttime\tCPU\tmemory\tspeed\tmemory saved")
	if smaller != nil {
		text.WriteString("\ttime grew\tmemory grew")
	}
	text.WriteString("\n")
	for _, r := range t {
		var before cost
		if i := slices.IndexFunc(smaller, func(other row) bool { return other.name == r.name }); i >= 0 {
			before = smaller[i].ours
		}
		cells := slices.Concat([]string{r.name}, r.ours.cells(), []string{r.rival}, r.theirs.cells(), r.theirs.over(r.ours), r.ours.over(before))
		text.WriteString(strings.Join(cells, "\t") + "\n")
	}
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(columns, text.String()); err != nil {
		return err
	}
	return columns.Flush()
}

func (c cost) cells() []string {
	return []string{quotient("%.2f ms", c.wall, time.Millisecond), quotient("%.0f ms", c.cpu, time.Millisecond), quotient("%.1f MB", c.peak, 1e6)}
}

func (c cost) over(other cost) []string {
	return []string{quotient("%.2fx", c.wall, other.wall), quotient("%.2fx", c.peak, other.peak)}
}

func quotient[T ~int64](format string, a, b T) string {
	if a == 0 || b == 0 {
		return ""
	}
	return fmt.Sprintf(format, float64(a)/float64(b))
}
