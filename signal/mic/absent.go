//go:build nomic || (!linux && !cgo)

package mic

import "errors"

func capture(int, func([]byte)) (stop func(), err error) {
	return nil, errors.New("this build cannot record: build with CGO_ENABLED=1, or run: sox -d -t wav - | spectrum -")
}
