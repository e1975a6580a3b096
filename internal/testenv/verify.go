package testenv

import (
	"bytes"
	"fmt"
	"os"
	"testing"
)

// VerifyIR returns what LLVM's verifier finds wrong with a module's text.
func VerifyIR(t testing.TB, ir []byte) error {
	command := Command(t, Clang(t).Path, "-x", "ir", "-c", "-emit-llvm", "-fverify-intermediate-code", "-Xclang", "-disable-llvm-passes", "-w", "-o", os.DevNull, "-")
	command.Stdin = bytes.NewReader(ir)
	if result := Capture(t, command); result.Exit != 0 {
		return fmt.Errorf("invalid IR: %.1000s", result.Stderr)
	}
	return nil
}
