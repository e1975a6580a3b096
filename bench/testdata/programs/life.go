package main

import (
	"fmt"
	"os"
	"strconv"
)

const side = 256

func generation(cells []uint8) []uint8 {
	next := make([]uint8, len(cells))
	for y := 1; y < side-1; y++ {
		for x := 1; x < side-1; x++ {
			at := y*side + x
			above := cells[at-side-1] + cells[at-side] + cells[at-side+1]
			below := cells[at+side-1] + cells[at+side] + cells[at+side+1]
			if around := above + below + cells[at-1] + cells[at+1]; around == 3 || around == 2 && cells[at] == 1 {
				next[at] = 1
			}
		}
	}
	return next
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	cells, seed := make([]uint8, side*side), 1
	for i := range cells {
		seed = (seed*1103515245 + 12345) & 2147483647
		cells[i] = uint8(seed >> 16 & 1)
	}
	for range size {
		cells = generation(cells)
	}
	alive := 0
	for _, cell := range cells {
		alive += int(cell)
	}
	fmt.Println(alive)
}
