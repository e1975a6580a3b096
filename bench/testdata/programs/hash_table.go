package main

import (
	"fmt"
	"os"
	"strconv"
)

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	seed, total := 1, 0
	for range size {
		table := map[int]int{}
		for i := range 100000 {
			seed = (seed*1103515245 + 12345) & 2147483647
			table[(seed>>8)%200000+1] = i
		}
		for key := 1; key <= 200000; key++ {
			total += table[key]
		}
		total += len(table)
	}
	fmt.Println(total)
}
