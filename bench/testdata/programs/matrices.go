package main

import (
	"fmt"
	"os"
	"strconv"
)

func matrix(side int, scale float64) [][]float64 {
	rows := make([][]float64, side)
	for i := range rows {
		rows[i] = make([]float64, side)
		for j := range side {
			rows[i][j] = float64(i*j%7) * scale
		}
	}
	return rows
}

func multiply(a, b [][]float64) [][]float64 {
	product := matrix(len(a), 0)
	for i, row := range product {
		for k, other := range b {
			factor := a[i][k]
			for j := range row {
				row[j] += factor * other[j]
			}
		}
	}
	return product
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	a, b, total := matrix(200, 0.5), matrix(200, 0.25), 0.0
	for round := range size {
		total += multiply(a, b)[round%200][199]
	}
	fmt.Println(int(total))
}
