package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
)

type record struct{ key, order int }

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	seed, total := 1, 0
	for range size {
		records := make([]record, 100000)
		for i := range records {
			seed = (seed*1103515245 + 12345) & 2147483647
			records[i] = record{seed, i}
		}
		slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.key, b.key) })
		for i := 0; i < len(records); i += 1000 {
			total += records[i].order
		}
	}
	fmt.Println(total)
}
