package workspace

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
)

// checkCapabilities holds each member's required effects against
// `[workspace.capabilities]`: what is allowed or granted, less what is denied.
func (p *Project) checkCapabilities() {
	m := p.Manifest
	allowed := p.effectList("workspace", "capabilities", "allow")
	denied := p.effectList("workspace", "capabilities", "deny")
	granted := map[string]types.Effects{}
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
			var verdict string
			switch {
			case denied.Covers(effect.Text) || slices.ContainsFunc(denied, types.Effects{effect.Text}.Covers):
				verdict = "denies"
			case !allowed.Covers(effect.Text) && !granted[member.Name].Covers(effect.Text):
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

func (p *Project) effectList(key ...string) types.Effects {
	values := p.Manifest.list(key...)
	for i, effect := range values {
		switch {
		case !types.IsEffect(effect.Text):
			p.Manifest.Report(diagnostics.WorkspaceCapabilities, effect.Span, "`%s` is no effect: the effects are %s", effect.Text, strings.Join(types.EffectRoots, ", "))
		case i > 0 && effect.Text < values[i-1].Text:
			p.Manifest.Report(diagnostics.WorkspaceCapabilities, effect.Span, "`%s` must come before `%s`: the list is alphabetical", effect.Text, values[i-1].Text)
		}
	}
	return texts(values)
}
