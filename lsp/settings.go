package lsp

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental"
)

// settings are described in docs/protocol.md.
type settings struct {
	CapsulePaths []string `json:"capsulePaths"`
	Target       string   `json:"target"`
	Allow        []string `json:"allow"`
	Deny         []string `json:"deny"`
	DenyWarnings bool     `json:"denyWarnings"`
	Poll         bool     `json:"poll"`
	ShowDocument bool     `json:"showDocument"`
	InlayHints   struct {
		Types          bool `json:"types"`
		ParameterNames bool `json:"parameterNames"`
		Drops          bool `json:"drops"`
	} `json:"inlayHints"`
	CodeLens struct {
		Costs bool `json:"costs"`
		Tests bool `json:"tests"`
	} `json:"codeLens"`

	policy diagnostics.Policy
}

func defaultSettings() *settings {
	s := new(settings)
	s.InlayHints.Types, s.InlayHints.ParameterNames, s.InlayHints.Drops = true, true, true
	s.CodeLens.Costs, s.CodeLens.Tests = true, true
	return s
}

// parseSettings returns nil for a value with none of our keys: editors also send empty ones, and those of other servers.
func parseSettings(raw protocol.LSPAny) (*settings, error) {
	if raw.Kind() != '{' {
		return nil, nil
	}
	var members map[string]protocol.LSPAny
	if err := protocol.Unmarshal(raw, &members); err != nil {
		return nil, err
	}
	if section, nested := members["sfnd"]; nested {
		return parseSettings(section)
	}
	isGiven := func(field reflect.StructField) bool { return members[field.Tag.Get("json")] != nil }
	if !slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[settings]()), isGiven) {
		return nil, nil
	}
	parsed := defaultSettings()
	err := protocol.Unmarshal(raw, parsed)
	if err == nil {
		parsed.policy, err = diagnostics.NewPolicy(parsed.Allow, parsed.Deny, parsed.DenyWarnings)
	}
	return parsed, err
}

// configure applies new settings. Bad ones are reported, and the old stay in force.
func (s *server) configure(raw protocol.LSPAny) {
	parsed, err := parseSettings(raw)
	if err != nil {
		s.showMessage(protocol.MessageTypeError, "the settings were not applied: "+err.Error())
	} else if parsed != nil {
		s.update(func(next *state) {
			next.settings = parsed
			s.engine.Configure(s.engineOptions(next))
		})
	}
}

func (s *server) engineOptions(current *state) incremental.Options {
	options := incremental.Options{CapsulePaths: slices.Clone(s.config.CapsulePaths), Target: cmp.Or(current.settings.Target, s.config.Target)}
	for _, folder := range current.folders {
		options.Folders = append(options.Folders, folder.given)
	}
	for _, path := range current.settings.CapsulePaths {
		if !filepath.IsAbs(path) && len(options.Folders) > 0 {
			path = filepath.Join(options.Folders[0], path)
		}
		options.CapsulePaths = append(options.CapsulePaths, path)
	}
	return options
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	s.configure(params.Settings)
	s.fetchSettings()
	return nil
}

// fetchSettings asks a client that keeps its settings to itself until asked.
func (s *server) fetchSettings() {
	if !s.client.Workspace.Configuration {
		return
	}
	request := s.settingsRequests.Add(1)
	s.tasks.Go(func() {
		var sections []protocol.LSPAny
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new("sfnd")}}}
		if s.call(protocol.MethodWorkspaceConfiguration, params, &sections) && len(sections) == 1 && request == s.settingsRequests.Load() {
			s.configure(sections[0])
		}
	})
}
