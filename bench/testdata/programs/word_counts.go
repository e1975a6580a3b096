package main

import (
	"fmt"
	"os"
	"strconv"
)

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	counts, seed := map[string]int{}, 1
	for range size {
		seed = (seed*1103515245 + 12345) & 2147483647
		counts["word"+strconv.Itoa((seed>>8)%40000)]++
	}
	most := 0
	for _, count := range counts {
		most = max(most, count)
	}
	fmt.Printf("%d words, the commonest %d times\n", len(counts), most)
}
