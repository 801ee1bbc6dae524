package cpu

import "github.com/spectrum/spectrum/signal/tensor"

func newEngine() tensor.Engine { return nil }
