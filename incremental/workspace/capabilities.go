package workspace

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// checkCapabilities holds each member's required effects against
// `[workspace.capabilities]`: what is allowed or granted, less what is denied.
func (p *Project) checkCapabilities() {
	m := p.Manifest
	allowed := p.effectList("workspace", "capabilities", "allow")
	denied := p.effectList("workspace", "capabilities", "deny")
	granted := map[string][]string{}
	for _, name := range m.names("workspace", "capabilities", "grants") {
		granted[name] = p.effectList("workspace", "capabilities", "grants", name)
	}
	mode := m.value("workspace", "capabilities", "mode")
	if mode.Text != "" && mode.Text != "enforce" && mode.Text != "warn" {
		m.Report(diagnostics.BadManifest, mode.Span, "`mode` must be `enforce` or `warn`")
	}
	if len(allowed) == 0 {
		return
	}
	for _, member := range p.Members {
		for _, effect := range member.required {
			coversIt := func(grant string) bool { return effectCovers(grant, effect.Text) }
			overlapsIt := func(denial string) bool { return coversIt(denial) || effectCovers(effect.Text, denial) }
			var verdict string
			switch {
			case slices.ContainsFunc(denied, overlapsIt):
				verdict = "denies"
			case !slices.ContainsFunc(allowed, coversIt) && !slices.ContainsFunc(granted[member.Name], coversIt):
				verdict = "neither allows nor grants to it"
			default:
				continue
			}
			findings := &member.Manifest.Diagnostics
			member.Manifest.Report(diagnostics.EffectOutsideWorkspace, effect.Span, "`%s` requires `%s`, which the workspace %s", member.Name, effect.Text, verdict)
			if mode.Text == "warn" {
				(*findings)[len(*findings)-1].Severity = diagnostics.Warning
			}
		}
	}
}

func (p *Project) effectList(key ...string) []string {
	values := p.Manifest.list(key...)
	for i, effect := range values {
		root, _, _ := strings.Cut(effect.Text, ".")
		switch {
		case !slices.Contains(effectRoots, root):
			p.Manifest.Report(diagnostics.WorkspaceCapabilities, effect.Span, "`%s` is no effect: the effects are %s", effect.Text, strings.Join(effectRoots, ", "))
		case i > 0 && effect.Text < values[i-1].Text:
			p.Manifest.Report(diagnostics.WorkspaceCapabilities, effect.Span, "`%s` must come before `%s`: the list is alphabetical", effect.Text, values[i-1].Text)
		}
	}
	return texts(values)
}

var effectRoots = []string{"clock", "gpu", "io", "model", "net", "rand"}

func effectCovers(grant, effect string) bool {
	return effect == grant || strings.HasPrefix(effect, grant+".")
}
