package diagnostics_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

func TestPolicy(t *testing.T) {
	var findings []diagnostics.Diagnostic
	for _, code := range []diagnostics.Code{"E0400", "W0210", "W0211"} {
		findings = append(findings, diagnostics.Diagnostic{Code: code, Severity: code.Severity()})
	}
	for _, c := range []struct {
		allow, deny  string
		denyWarnings bool
		want         string
	}{
		{allow: "w0211", want: "E0400 error, W0210 warning"},
		{deny: "W0211", want: "E0400 error, W0210 warning, W0211 error"},
		{allow: "W0210", denyWarnings: true, want: "E0400 error, W0211 error"},
		{want: "E0400 error, W0210 warning, W0211 warning"},
		{allow: "E0400", want: "E0400 is an error, and only warnings can be allowed"},
		{allow: "W0211", deny: "W0211", want: "W0211 is both allowed and denied"},
		{deny: "W1", want: "unknown code \"W1\"; `sfnd explain` lists them all"},
	} {
		policy, err := diagnostics.NewPolicy(strings.Fields(c.allow), strings.Fields(c.deny), c.denyWarnings)
		got := fmt.Sprint(err)
		if err == nil {
			var reported []string
			for _, finding := range policy.Apply(findings) {
				reported = append(reported, fmt.Sprintf("%s %s", finding.Code, finding.Severity))
			}
			got = strings.Join(reported, ", ")
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
