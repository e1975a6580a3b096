// Package runtime holds the Sailfin runtime's sources, which every program that sfnd builds is linked with.
package runtime

import "embed"

// Files is the runtime's capsule: capsule.toml, prelude.sfn and the folder sfn.
//
//go:embed capsule.toml *.sfn sfn
var Files embed.FS
