package twin

import (
	"embed"
	"io/fs"
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

// Each archive holds the same code in both languages. A unit defines a function `run`.
//
//go:embed surface.txtar units/*.txtar
var archives embed.FS

// templates returns the named section of every archive that matches pattern.
func templates(pattern, section string) []string {
	names, err := fs.Glob(archives, pattern)
	if err != nil {
		panic(err)
	}
	var texts []string
	for _, name := range names {
		data, err := archives.ReadFile(name)
		if err != nil {
			panic(err)
		}
		for _, file := range txtar.Parse(data).Files {
			if file.Name == section {
				texts = append(texts, "\n"+string(file.Data))
			}
		}
	}
	return texts
}

func capitalised(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// unitsPerGroup bounds the function that calls a module's units, so a huge module has no huge function.
const unitsPerGroup = 8

// module writes units until the text has about the wanted lines. It returns the text and its lines.
func (l *Language) module(m *module, wanted int) (string, int) {
	random := rand.New(rand.NewPCG(m.seed, 3))
	var text strings.Builder
	lines := 0
	add := func(template, name string, placeholders ...string) {
		placeholders = append(placeholders, "$name", name, "$Name", capitalised(name), "$k", strconv.Itoa(11+random.IntN(89)))
		piece := strings.NewReplacer(placeholders...).Replace(template)
		text.WriteString(piece)
		lines += strings.Count(piece, "\n")
	}

	inner, providers := "seed", []*module{m}
	if len(m.imports) > 0 {
		inner, providers = l.function("mix", m.imports[0], m)+"(seed)", m.imports
	}
	add(l.header(m), m.name)
	add(l.surface, m.name, "$inner", inner)

	var calls []string
	for n := 0; n < len(providers) || lines < wanted; n++ {
		name, provider := identifier(n), providers[n%len(providers)]
		add(l.units[random.IntN(len(l.units))], name, "$mix", l.function("mix", provider, m), "$stats", l.function("stats", provider, m))
		calls = append(calls, l.spell("run", name))
		if len(calls) == unitsPerGroup {
			add(l.group(l.spell("group", name), calls), name)
			calls = []string{l.spell("group", name)}
		}
	}
	add(l.group(l.spell("total", m.name), calls), m.name)
	return text.String(), lines
}

// function names a function of owner as the module from sees it.
func (l *Language) function(verb string, owner, from *module) string {
	if l.qualifies && owner != from {
		return owner.name + "." + l.spell(verb, owner.name)
	}
	return l.spell(verb, owner.name)
}
