module github.com/spectrum/spectrum/cpu/internal/gen

go 1.26.0
