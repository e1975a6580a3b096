package lowering_test

import (
	"testing"

	"github.com/sfnd-dev/sfnd/bench/twin"
	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/lowering"
)

// BenchmarkLower plans and lowers 30,000 lines that are already checked.
func BenchmarkLower(b *testing.B) {
	generated, err := twin.Sailfin.Write(workspace.Canonical(b.TempDir()), twin.Many, 30_000)
	if err != nil {
		b.Fatal(err)
	}
	snapshot := incremental.New(incremental.Options{}).Snapshot()
	defer snapshot.Release()
	units := make([]*incremental.Unit, len(generated.Modules))
	for i, path := range generated.Modules {
		if units[i], err = snapshot.Unit(path); err != nil {
			b.Fatal(err)
		}
	}
	var lowerer lowering.Lowerer
	b.ReportAllocs()
	for b.Loop() {
		for _, unit := range units {
			if _, err := lowerer.Lower(unit.Info, lowering.Options{}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
