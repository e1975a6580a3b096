package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

func parse(digits string) int {
	value := 0
	for i := range len(digits) {
		value = value*10 + int(digits[i]) - 48
	}
	return value
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	regions := []string{"north", "south", "east", "west"}
	var builder strings.Builder
	builder.WriteString("id,region,product,amount,note")
	for id := range 20000 {
		fmt.Fprintf(&builder, "\n%d,%s,item-%d,%d,shipped on time", id, regions[id%4], id%313, id*7%1000)
	}
	table, total := builder.String(), 0
	for range size {
		for _, line := range strings.Split(table, "\n") {
			if fields := strings.Split(line, ","); fields[1] == "south" {
				total += parse(fields[3])
			}
		}
	}
	fmt.Println(total)
}
