package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A value is an int, a string, a []any or a []member.
type member struct {
	key   string
	value any
}

type parser struct {
	text string
	at   int
}

func (p *parser) take(mark byte) bool {
	if p.text[p.at] != mark {
		return false
	}
	p.at++
	return true
}

func (p *parser) quoted() string {
	start := p.at + 1
	p.at = start + strings.IndexByte(p.text[start:], '"') + 1
	return p.text[start : p.at-1]
}

func (p *parser) value() any {
	switch {
	case p.text[p.at] == '"':
		return p.quoted()
	case p.take('['):
		items := make([]any, 0, 4)
		for !p.take(']') {
			items = append(items, p.value())
			p.take(',')
		}
		return items
	case p.take('{'):
		members := make([]member, 0, 4)
		for !p.take('}') {
			key := p.quoted()
			p.take(':')
			members = append(members, member{key, p.value()})
			p.take(',')
		}
		return members
	}
	number := 0
	for ; '0' <= p.text[p.at] && p.text[p.at] <= '9'; p.at++ {
		number = number*10 + int(p.text[p.at]-'0')
	}
	return number
}

func weigh(json any) (total int) {
	switch json := json.(type) {
	case int:
		return json
	case string:
		return len(json)
	case []any:
		for _, item := range json {
			total += weigh(item)
		}
	case []member:
		for _, m := range json {
			total += len(m.key) + weigh(m.value)
		}
	}
	return total
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	var text strings.Builder
	text.WriteString("[")
	for id := range 2000 {
		fmt.Fprintf(&text, `{"id":%d,"name":"user %d","scores":[%d,%d,%d],"home":{"city":"Oslo","floor":3}},`, id, id, id%7, id%91, id*13)
	}
	text.WriteString("0]")
	total := 0
	for range size {
		total += weigh((&parser{text: text.String()}).value())
	}
	fmt.Println(total)
}
