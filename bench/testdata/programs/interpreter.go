package main

import (
	"fmt"
	"os"
	"strconv"
)

type kind int

const (
	number kind = iota
	variable
	add
	multiply
	ifLess
)

type expr struct {
	kind                 kind
	value                int
	left, right, yes, no *expr
}

func grow(depth, seed int) *expr {
	next := (seed*1103515245 + 12345) & 2147483647
	choice := (next >> 8) % 5
	if depth == 0 {
		if choice < 2 {
			return &expr{kind: number, value: next % 100}
		}
		return &expr{kind: variable, value: next % 4}
	}
	left, right := grow(depth-1, next), grow(depth-1, next+1)
	if choice < 2 {
		return &expr{kind: add, left: left, right: right}
	}
	if choice < 4 {
		return &expr{kind: multiply, left: left, right: right}
	}
	return &expr{kind: ifLess, left: left, right: right, yes: grow(depth-1, next+2), no: grow(depth-1, next+3)}
}

func evaluate(e *expr, variables []int) int {
	switch e.kind {
	case number:
		return e.value
	case variable:
		return variables[e.value]
	case add:
		return evaluate(e.left, variables) + evaluate(e.right, variables)
	case multiply:
		return evaluate(e.left, variables) * evaluate(e.right, variables) & 65535
	default:
		if evaluate(e.left, variables) < evaluate(e.right, variables) {
			return evaluate(e.yes, variables)
		}
		return evaluate(e.no, variables)
	}
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	program, variables, total := grow(8, 7), []int{1, 2, 3, 4}, 0
	for i := range size {
		variables[i&3] = i & 1023
		total += evaluate(program, variables)
	}
	fmt.Println(total)
}
