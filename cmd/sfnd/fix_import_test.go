package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sfnd-dev/sfnd/internal/testenv"
)

func TestFixImportsWhatOnlyOneModuleOffers(t *testing.T) {
	const body = "fn main() ![io] {\n    let p: Point = origin();\n    print(norm(p) + twice(1));\n}\n"
	root := testenv.Folder(t, map[string]string{
		"main.sfn":        body,
		"geometry/a.sfn":  "struct Point { x: int; }\nfn origin() -> Point { return Point { x: 0 }; }\nfn twice(n: int) -> int { return n * 2; }\n",
		"geometry/b.sfn":  "import { Point } from \"./a\";\nfn norm(p: Point) -> int { return p.x; }\nfn twice(n: int) -> int { return n + n; }\n",
		"other_main.sfn":  "fn norm() {}\nfn main() {}\n",
		"origin_test.sfn": "fn origin() {}\n",
	})
	result := testenv.RunSfnd(t, root, "check", "--fix")
	got, err := os.ReadFile(filepath.Join(root, "main.sfn"))
	want := "import { Point, origin } from \"./geometry/a\";\nimport { norm } from \"./geometry/b\";\n\n" + body
	if err != nil || string(got) != want || result.Stdout != "checked 5 files: 1 error\n" {
		t.Errorf("%v, %+v; got\n%s\nwant\n%s", err, result, got, want)
	}
}
