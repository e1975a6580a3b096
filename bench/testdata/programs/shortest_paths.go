package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
)

type edge struct{ to, cost int }

type heap []edge

func (h *heap) push(item edge) {
	*h = append(*h, item)
	items, at := *h, len(*h)-1
	for ; at > 0 && items[(at-1)/2].cost > item.cost; at = (at - 1) / 2 {
		items[at] = items[(at-1)/2]
	}
	items[at] = item
}

func (h *heap) pop() edge {
	items, size, at := *h, len(*h)-1, 0
	cheapest, last := items[0], items[size]
	for child := 1; child < size; at, child = child, 2*child+1 {
		if child+1 < size && items[child+1].cost < items[child].cost {
			child++
		}
		if items[child].cost >= last.cost {
			break
		}
		items[at] = items[child]
	}
	items[at], *h = last, items[:size]
	return cheapest
}

func distances(graph [][]edge) []int {
	best := slices.Repeat([]int{1000000}, len(graph))
	best[0] = 0
	for pending := (heap{{}}); len(pending) > 0; {
		next := pending.pop()
		if next.cost > best[next.to] {
			continue
		}
		for _, e := range graph[next.to] {
			if cost := next.cost + e.cost; cost < best[e.to] {
				best[e.to] = cost
				pending.push(edge{e.to, cost})
			}
		}
	}
	return best
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	seed, total := 1, 0
	for range size {
		graph := make([][]edge, 20000)
		for range 120000 {
			seed = (seed*1103515245 + 12345) & 2147483647
			from := (seed >> 4) % 20000
			graph[from] = append(graph[from], edge{(seed >> 12) % 20000, seed%97 + 1})
		}
		for _, distance := range distances(graph) {
			total += distance
		}
	}
	fmt.Println(total)
}
