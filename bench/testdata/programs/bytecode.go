package main

import (
	"fmt"
	"os"
	"strconv"
)

type op int32

const (
	push op = iota
	load
	store
	add
	multiply
	and
	jumpIfLess
	halt
)

type instruction struct {
	op      op
	operand int
}

type machine struct {
	stack []int
	top   int
}

func (m *machine) push(value int) {
	m.stack[m.top] = value
	m.top++
}

func (m *machine) pop() int {
	m.top--
	return m.stack[m.top]
}

func run(code []instruction) int {
	m, variables, next := machine{stack: make([]int, 8)}, []int{0, 1}, 0
	for {
		in := code[next]
		next++
		switch in.op {
		case push:
			m.push(in.operand)
		case load:
			m.push(variables[in.operand])
		case store:
			variables[in.operand] = m.pop()
		case add:
			m.push(m.pop() + m.pop())
		case multiply:
			m.push(m.pop() * m.pop())
		case and:
			m.push(m.pop() & m.pop())
		case jumpIfLess:
			if m.pop() > m.pop() {
				next = in.operand
			}
		case halt:
			return variables[1]
		}
	}
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	fmt.Println(run([]instruction{
		{load, 1}, {push, 31}, {multiply, 0}, {load, 0}, {add, 0}, {push, 1048575}, {and, 0}, {store, 1},
		{load, 0}, {push, 1}, {add, 0}, {store, 0}, {load, 0}, {push, size}, {jumpIfLess, 0}, {halt, 0},
	}))
}
