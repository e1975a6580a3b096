package testrun

import (
	"fmt"
	"regexp"
	"strconv"
)

// Place is a position in a source file, counted from 1.
type Place struct {
	File         string
	Line, Column int
}

// assertionPattern matches what a failed `assert` throws.
var assertionPattern = regexp.MustCompile(`(?s)^([^\n]+?):(\d+):(\d+): (assertion failed.*)`)

// cutPlace splits off the place of a failed assertion. Other messages have none.
func cutPlace(thrown string) (at Place, message string) {
	parts := assertionPattern.FindStringSubmatch(thrown)
	if parts == nil {
		return Place{}, thrown
	}
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	return Place{parts[1], line, column}, parts[4]
}

func (r Result) placedMessage() string {
	if at := r.Assertion; at.File != "" {
		return fmt.Sprintf("%s:%d:%d: %s", at.File, at.Line, at.Column, r.Message)
	}
	return r.Message
}
