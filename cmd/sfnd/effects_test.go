package main

import (
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

var effectfulCapsule = map[string]string{
	"capsule.toml": "[capsule]\nname = \"demo/notes\"\nversion = \"0.1.0\"\n\n[capabilities]\nrequired = [\"io\", \"net\", \"rand\"]\n",
	"src/mod.sfn": `struct Note {
    fn show(self) ![io] { print("note"); }
}

fn sync(note: Note) ![io, net] {
    let later = fn() { note.show(); };
}

fn count() -> int { return 1; }

test "counts" { assert count() == 1; }
`,
}

func TestEffectsAreListed(t *testing.T) {
	root := testenv.Folder(t, effectfulCapsule)
	for args, want := range map[string]string{
		"effects": `src/mod.sfn      declares  uses        unused  missing
  Note.show      io        io.console  -       -
  sync           io, net   io          net     -
  count          -         -           -       -
  test "counts"  -         -           -       -

capsules      declares       uses     unused  missing
  demo/notes  io, net, rand  io, net  rand    -
`,
		"effects --unused --json": `{"files":[{"path":"src/mod.sfn","functions":[{"name":"sync","line":5,"declares":["io","net"],"uses":["io"],"unused":["net"],"missing":[]}]}],` +
			`"capsules":[{"name":"demo/notes","declares":["io","net","rand"],"uses":["io","net"],"unused":["rand"],"missing":[]}]}` + "\n",
	} {
		if got := testenv.RunSfnd(t, root, strings.Fields(args)...); got != (testenv.Result{Stdout: want}) {
			t.Errorf("%s: exit %d\n%s%s\nwant\n%s", args, got.Exit, got.Stdout, got.Stderr, want)
		}
	}
}

func TestAMissingEffectIsListedAndFailsTheRun(t *testing.T) {
	got := testenv.RunSfnd(t, testenv.Folder(t, map[string]string{"a.sfn": "fn nap() { sleep(1); }\n"}), "effects")
	if got.Exit != 1 || !strings.Contains(strings.Join(strings.Fields(got.Stdout), " "), "nap - clock - clock") || !strings.Contains(got.Stderr, "sfnd check") {
		t.Errorf("%+v", got)
	}
}
