// Package editors holds no Go code of its own. Its tests drive each integration in the real editor.
package editors
