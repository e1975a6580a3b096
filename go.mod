module github.com/sfnd-dev/sfnd

go 1.26.8
