package main

import (
	"fmt"
	"math"
	"os"
	"strconv"
)

type vector struct{ x, y, z float64 }

func (v vector) plus(o vector) vector   { return vector{v.x + o.x, v.y + o.y, v.z + o.z} }
func (v vector) times(f float64) vector { return vector{v.x * f, v.y * f, v.z * f} }
func (v vector) squared() float64       { return v.x*v.x + v.y*v.y + v.z*v.z }

type body struct {
	position, velocity vector
	mass               float64
}

func advance(bodies []body, step float64) {
	for i := range bodies {
		a := &bodies[i]
		for j := i + 1; j < len(bodies); j++ {
			b := &bodies[j]
			between := b.position.plus(a.position.times(-1))
			squared := between.squared()
			pull := step / (squared * math.Sqrt(squared))
			a.velocity = a.velocity.plus(between.times(b.mass * pull))
			b.velocity = b.velocity.plus(between.times(-a.mass * pull))
		}
	}
	for i := range bodies {
		bodies[i].position = bodies[i].position.plus(bodies[i].velocity.times(step))
	}
}

func main() {
	size, _ := strconv.Atoi(os.Args[1])
	bodies := []body{{mass: 40}}
	for i := 1; i < 5; i++ {
		radius := float64(i * i * 3)
		bodies = append(bodies, body{vector{radius, 0, 0.25}, vector{0, math.Sqrt(40 / radius), 0}, 0.001})
	}
	for range size {
		advance(bodies, 0.001)
	}
	fmt.Println(int(bodies[4].position.squared()))
}
