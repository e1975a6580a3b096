package main

import (
	"fmt"
	"os"
	"strconv"
)

type tree struct{ left, right *tree }

func build(depth int) *tree {
	if depth == 0 {
		return &tree{}
	}
	return &tree{build(depth - 1), build(depth - 1)}
}

func count(t *tree) int {
	if t.left == nil {
		return 1
	}
	return 1 + count(t.left) + count(t.right)
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	lasting := build(size)
	for depth := 4; depth <= size; depth += 4 {
		nodes := 0
		for range 1 << (size - depth + 4) {
			nodes += count(build(depth))
		}
		fmt.Printf("depth %d: %d nodes\n", depth, nodes)
	}
	fmt.Println(count(lasting))
}
