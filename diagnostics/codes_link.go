package diagnostics

// Errors of sfnd's own that only linking a program finds.
const (
	UndefinedSymbol Code = "E2401"
)
