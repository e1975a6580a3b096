package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

func compose(first, second func(int) int) func(int) int {
	return func(value int) int { return second(first(value)) }
}

func mapped[T, R any](items []T, transform func(T) R) []R {
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = transform(item)
	}
	return results
}

func reduce[T, R any](items []T, result R, combine func(R, T) R) R {
	for _, item := range items {
		result = combine(result, item)
	}
	return result
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	values, total := make([]int, 500), 0
	for i := range values {
		values[i] = i * 7 % 101
	}
	for round := range size {
		scale := func(value int) int { return value * (round & 15) }
		shift := func(value int) int { return value + round }
		kept := slices.DeleteFunc(mapped(values, compose(scale, shift)), func(value int) bool { return value&3 == 0 })
		total += reduce(kept, 0, func(sum, value int) int { return sum + (value ^ round) })
	}
	fmt.Println(total)
}
