package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

type order struct {
	id       int
	customer string
	cents    int
	paid     bool
}

func render(o order) string {
	return `{"id": ` + strconv.Itoa(o.id) + `, "customer": "` + o.customer + `", "cents": ` + strconv.Itoa(o.cents) +
		`, "paid": ` + strconv.FormatBool(o.paid) + "}"
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	total := 0
	for page := range size {
		var builder strings.Builder
		builder.WriteByte('[')
		for row := range 200 {
			id := page*200 + row
			if row > 0 {
				builder.WriteString(", ")
			}
			builder.WriteString(render(order{id, "customer-" + strconv.Itoa(id%977), id * 37 % 100000, id%3 == 0}))
		}
		builder.WriteByte(']')
		text := builder.String()
		total += len(text) + int(text[len(text)/2])
	}
	fmt.Println(total)
}
