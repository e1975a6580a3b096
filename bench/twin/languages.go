package twin

import (
	"fmt"
	"path/filepath"
	"strings"
)

// Language is how one half of a twin is written.
type Language struct {
	manifestPath, manifest string
	mainPath               string
	surface                string
	units                  []string
	qualifies              bool // an imported name starts with its module's

	modulePath func(*module) string
	spell      func(verb, noun string) string
	header     func(*module) string
	group      func(name string, calls []string) string
	main       func(last *module) string
}

// Sailfin writes a capsule.
var Sailfin = &Language{
	manifestPath: "capsule.toml",
	manifest:     "[capsule]\nname = \"bench/twin\"\nversion = \"0.1.0\"\n\n[build]\nkind = \"binary\"\nentry = \"src/main.sfn\"\n",
	mainPath:     "src/main.sfn",
	surface:      templates("surface.txtar", "sfn")[0],
	units:        templates("units/*", "sfn"),

	modulePath: func(m *module) string { return filepath.Join("src", m.folder, m.name+".sfn") },
	spell:      func(verb, noun string) string { return verb + "_" + noun },
	header: func(m *module) string {
		text := "// The " + m.name + " module.\n"
		for _, imported := range m.imports {
			text += fmt.Sprintf("import { mix_%[1]s, stats_%[1]s } from \"../%[2]s/%[1]s\";\n", imported.name, imported.folder)
		}
		return text
	},
	group: func(name string, calls []string) string {
		return "\nfn " + name + "(seed: int) -> int {\n    let mut sum = 0;\n    sum += " +
			strings.Join(calls, "(seed);\n    sum += ") + "(seed);\n    return sum % 65521;\n}\n"
	},
	main: func(last *module) string {
		return fmt.Sprintf("import { total_%[1]s } from \"./%[2]s/%[1]s\";\n\nfn main() ![io] {\n    print(total_%[1]s(7));\n}\n", last.name, last.folder)
	},
}

// goModule is also known to bench/gotypes.
const goModule = "twin"

// Go writes a module with one package for each Sailfin module.
var Go = &Language{
	manifestPath: "go.mod",
	manifest:     "module " + goModule + "\n\ngo 1.22\n",
	mainPath:     "main.go",
	surface:      templates("surface.txtar", "go")[0],
	units:        templates("units/*", "go"),
	qualifies:    true,

	modulePath: func(m *module) string { return filepath.Join(m.folder, m.name, m.name+".go") },
	spell:      func(verb, noun string) string { return capitalised(verb) + capitalised(noun) },
	header: func(m *module) string {
		text := "package " + m.name + "\n"
		for _, imported := range m.imports {
			text += goImport(imported)
		}
		return text
	},
	group: func(name string, calls []string) string {
		return "\nfunc " + name + "(seed int) int {\n\tsum := 0\n\tsum += " +
			strings.Join(calls, "(seed)\n\tsum += ") + "(seed)\n\treturn sum % 65521\n}\n"
	},
	main: func(last *module) string {
		return fmt.Sprintf("package main\n%s\nfunc main() {\n\tprintln(%s.Total%s(7))\n}\n", goImport(last), last.name, capitalised(last.name))
	},
}

func goImport(m *module) string {
	return fmt.Sprintf("import \"%s/%s/%s\"\n", goModule, m.folder, m.name)
}
