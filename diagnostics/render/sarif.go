package render

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

type object = map[string]any

var sarifLevels = [...]string{diagnostics.Error: "error", diagnostics.Warning: "warning", diagnostics.Hint: "note"}

// writeSARIF prints a SARIF 2.1.0 log with one run, and a rule for each code that it reports.
func (r *Report) writeSARIF(w io.Writer) error {
	rules, results := []object{}, []object{}
	ruleIndex := map[diagnostics.Code]int{}
	for f := range r.findings(diagnostics.Error, diagnostics.Hint) {
		if _, listed := ruleIndex[f.Code]; !listed {
			ruleIndex[f.Code] = len(rules)
			rules = append(rules, sarifRule(f.Code))
		}
		results = append(results, sarifResult(f, ruleIndex[f.Code]))
	}
	invocation := object{"executionSuccessful": r.Failure == nil, "exitCode": r.ExitCode()}
	if r.Failure != nil {
		invocation["toolExecutionNotifications"] = []object{{"level": "error", "message": sarifMessage(r.Failure.Error())}}
	}
	return encode(w, object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "sfnd", "version": r.Version, "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{invocation},
			"results":     results,
		}},
	})
}

// sarifMessage parts "](", so that source text quoted in a message cannot become a link.
func sarifMessage(text string) object { return object{"text": strings.ReplaceAll(text, "](", "] (")} }

func sarifRule(code diagnostics.Code) object {
	rule := object{"id": code, "defaultConfiguration": object{"level": sarifLevels[code.Severity()]}}
	if entry, err := diagnostics.Lookup(string(code)); err == nil {
		rule["shortDescription"] = sarifMessage(entry.Title)
		rule["fullDescription"] = sarifMessage(entry.Explanation)
		rule["help"] = object{"text": entry.Explanation, "markdown": entry.Markdown()}
	}
	return rule
}

func sarifResult(f finding, ruleIndex int) object {
	related := []object{}
	for i, place := range f.related {
		related = append(related, object{"id": i + 1, "physicalLocation": sarifLocation(place.at), "message": sarifMessage(place.message)})
	}
	fixes := []object{}
	for _, fix := range f.Fixes {
		var replacements []object
		for _, edit := range fix.Edits {
			replacements = append(replacements, object{"deletedRegion": sarifRegion(f.at.locate(edit.Span)), "insertedContent": object{"text": edit.Text}})
		}
		fixes = append(fixes, object{
			"description":     sarifMessage(fix.Title),
			"artifactChanges": []object{{"artifactLocation": sarifArtifact(f.at.name), "replacements": replacements}},
		})
	}
	return object{
		"ruleId": f.Code, "ruleIndex": ruleIndex, "level": sarifLevels[f.Severity], "message": sarifMessage(f.messageWithHint()),
		"locations": []object{{"physicalLocation": sarifLocation(f.at)}}, "relatedLocations": related, "fixes": fixes,
	}
}

func sarifLocation(at location) object {
	return object{"artifactLocation": sarifArtifact(at.name), "region": sarifRegion(at)}
}

func sarifRegion(at location) object {
	return object{"startLine": at.start.line, "startColumn": at.runeColumn(at.start), "endLine": at.end.line, "endColumn": at.runeColumn(at.end)}
}

func sarifArtifact(name string) object {
	uri := url.URL{Path: filepath.ToSlash(name)}
	if filepath.IsAbs(name) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	return object{"uri": uri.String()}
}
