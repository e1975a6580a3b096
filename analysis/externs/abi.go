package externs

import (
	"fmt"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
)

// word is what one register carries. Every target is 64-bit, so a pointer travels as an `i64`.
type word struct {
	float, brain bool
	bits         uint8
}

var address = word{bits: 64}

// wordsOf is how a value is passed. A string is its address and length, and a closure its code and environment.
func wordsOf(t *types.Type, inC bool) []word {
	switch t.Kind {
	case types.VoidKind:
		return nil
	case types.BoolKind:
		return []word{{bits: 8}}
	case types.IntKind, types.FloatKind:
		return []word{{t.Kind == types.FloatKind, t.Brain, t.Bits}}
	case types.StringKind, types.Interface, types.Function:
		if !inC {
			return []word{address, address}
		}
	}
	return []word{address}
}

// fixedParameters lists C's common variadic functions. Sailfin cannot declare `...`, so each caller rightly writes its own tail.
var fixedParameters = map[string]int{
	"open": 2, "openat": 3, "fcntl": 2, "ioctl": 2, "prctl": 1, "syscall": 1, "mremap": 4, "sem_open": 2, "execl": 2, "execlp": 2, "_open": 2, "_wopen": 2,
	"printf": 1, "fprintf": 2, "dprintf": 2, "sprintf": 2, "snprintf": 3, "asprintf": 2, "scanf": 1, "fscanf": 2, "sscanf": 2, "syslog": 2,
}

// parameterWord is one register of a call, and the parameter that it belongs to.
type parameterWord struct {
	word
	parameter int
}

func parameterWords(s *types.Symbol) (words []parameterWord) {
	inC, parameters := s.Kind == types.ExternFuncSymbol, s.Type().Args
	if fixed, variadic := fixedParameters[s.Name]; variadic {
		parameters = parameters[:min(fixed, len(parameters))]
	}
	for i, t := range parameters {
		for _, w := range wordsOf(t, inC) {
			words = append(words, parameterWord{w, i})
		}
	}
	return words
}

// difference says how a use declared as ours would misuse a symbol that is really theirs, or "" if it would not.
func difference(ours, theirs *types.Symbol) string {
	here, there := ours.Type(), theirs.Type()
	switch {
	case ours.IsFunction() != theirs.IsFunction():
		return "one is a function and the other a variable"
	case !ours.IsFunction():
		if slices.Equal(wordsOf(here, true), wordsOf(there, true)) {
			return ""
		}
		return fmt.Sprintf("it is `%s` here and `%s` there", here, there)
	}
	passed, taken := parameterWords(ours), parameterWords(theirs)
	for i := range min(len(passed), len(taken)) {
		if a, b := passed[i], taken[i]; a.word != b.word {
			return fmt.Sprintf("parameter %d is `%s` here and `%s` there", a.parameter+1, here.Args[a.parameter], there.Args[b.parameter])
		}
	}
	if len(passed) != len(taken) {
		return countDifference(here, there)
	}
	// A caller may ignore a result, or the second word of one.
	read, given := wordsOf(here.Elem, true), wordsOf(there.Elem, theirs.Kind == types.ExternFuncSymbol)
	if len(read) > 0 && (len(given) == 0 || read[0] != given[0]) {
		return fmt.Sprintf("the result is `%s` here and `%s` there", here.Elem, there.Elem)
	}
	return ""
}

func countDifference(here, there *types.Type) string {
	wide := slices.IndexFunc(there.Args, func(t *types.Type) bool { return len(wordsOf(t, false)) > 1 })
	if len(here.Args) == len(there.Args) && wide >= 0 {
		return fmt.Sprintf("parameter %d is `%s` here and `%s` there, which takes two registers", wide+1, here.Args[wide], there.Args[wide])
	}
	return fmt.Sprintf("the number of parameters is %d here and %d there", len(here.Args), len(there.Args))
}
