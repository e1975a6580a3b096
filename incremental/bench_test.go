package incremental

import (
	"flag"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/bench/twin"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// These benchmarks are for profiling. `go run ./bench` times the commands themselves.

var lines = flag.Int("lines", 300_000, "the size of each benchmark's workspace")

func eachShape(b *testing.B, run func(*testing.B, twin.Workspace)) {
	for _, shape := range []twin.Shape{twin.Many, twin.Huge, twin.Chain, twin.Hub} {
		b.Run(string(shape), func(b *testing.B) {
			generated, err := twin.Sailfin.Write(workspace.Canonical(b.TempDir()), shape, *lines)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			run(b, generated)
		})
	}
}

func cold(b *testing.B, use func(*Snapshot) error) {
	eachShape(b, func(b *testing.B, generated twin.Workspace) {
		for b.Loop() {
			p := openProject(b, generated.Root)
			p.must(use(p.Snapshot()))
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	cold(b, func(s *Snapshot) error {
		s.Inputs()
		return nil
	})
}

func BenchmarkCheck(b *testing.B) {
	cold(b, func(s *Snapshot) error {
		_, err := s.Refresh(b.Context(), Pass{})
		return err
	})
}

func BenchmarkOnce(b *testing.B) {
	cold(b, func(s *Snapshot) error {
		_, err := s.Refresh(b.Context(), Pass{Emit: func(*File, []byte) error { return nil }})
		return err
	})
}

func BenchmarkKeystroke(b *testing.B) {
	eachShape(b, func(b *testing.B, generated twin.Workspace) {
		p, path := openProject(b, generated.Root), generated.Modules[0]
		s := p.Snapshot()
		s.Inputs()
		text := s.Text(path)
		s.Release()
		texts := [2]string{text, strings.Replace(text, "% 65521;", "% missing;", 1)}
		keystroke := func(i int) {
			p.SetBuffer(path, texts[i%2])
			s := p.Snapshot()
			defer s.Release()
			if f, err := s.Diagnose(path); err != nil || len(f.Diagnostics()) != i%2 {
				b.Fatal(err, f.Diagnostics())
			}
		}
		keystroke(0)
		for i := 1; b.Loop(); i++ {
			keystroke(i)
		}
	})
}
