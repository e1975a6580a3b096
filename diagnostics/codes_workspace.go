package diagnostics

// Findings of sfnd's own about manifests and files.
const (
	BadManifest       Code = "E2101"
	Unreadable        Code = "E2102"
	InternalError     Code = "E2103"
	BrokenDependency  Code = "E2104"
	ListedFileMissing Code = "W2101"
	RepeatedMember    Code = "W2102"
)
