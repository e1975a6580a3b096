package diagnostics

import (
	"fmt"
	"slices"
)

// Policy says which warnings are hidden and which stop a build. The zero value changes nothing.
type Policy struct {
	Allow        []Code // warnings to hide, even under DenyWarnings
	Deny         []Code // warnings to report as errors
	DenyWarnings bool   // report every other warning as an error
}

// NewPolicy builds a policy from codes as a user wrote them.
func NewPolicy(allow, deny []string, denyWarnings bool) (Policy, error) {
	policy := Policy{DenyWarnings: denyWarnings}
	for _, name := range allow {
		entry, err := Lookup(name)
		if err != nil {
			return Policy{}, err
		}
		if entry.Code.Severity() == Error && entry.Code != ImportedNameNotFound { // a warning where the name is unused
			return Policy{}, fmt.Errorf("%s is an error, and only warnings can be allowed", entry.Code)
		}
		policy.Allow = append(policy.Allow, entry.Code)
	}
	for _, name := range deny {
		entry, err := Lookup(name)
		if err != nil {
			return Policy{}, err
		}
		if slices.Contains(policy.Allow, entry.Code) {
			return Policy{}, fmt.Errorf("%s is both allowed and denied", entry.Code)
		}
		policy.Deny = append(policy.Deny, entry.Code)
	}
	return policy, nil
}

// Apply returns the findings as the policy reports them. It does not modify its argument.
func (p Policy) Apply(findings []Diagnostic) []Diagnostic {
	if len(p.Allow) == 0 && len(p.Deny) == 0 && !p.DenyWarnings {
		return findings
	}
	var kept []Diagnostic
	for _, finding := range findings {
		if finding.Severity != Error && slices.Contains(p.Allow, finding.Code) {
			continue
		}
		if p.DenyWarnings || slices.Contains(p.Deny, finding.Code) {
			finding.Severity = Error
		}
		kept = append(kept, finding)
	}
	return kept
}
