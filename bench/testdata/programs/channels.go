package main

import (
	"fmt"
	"os"
	"strconv"
)

type message struct {
	id   int
	text string
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	numbers, messages := make(chan int, 128), make(chan message, 128)
	go func() {
		defer close(numbers)
		for id := range size {
			numbers <- id
		}
	}()
	go func() {
		defer close(messages)
		for id := range numbers {
			messages <- message{id, "message " + strconv.Itoa(id)}
		}
	}()
	total := 0
	for m := range messages {
		total += m.id + len(m.text)
	}
	fmt.Println(total)
}
