package tensor

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Op is an element-wise function of a running value x, and for some of a
// second operand y.
type Op uint8

// The element-wise functions.
const (
	OpNeg       Op = iota // -x
	OpAbs                 // |x|
	OpSquare              // x·x
	OpReLU                // x if x > 0, else 0, also for NaN
	OpHeaviside           // 1 if x > 0, else 0, also for NaN
	OpSqrt
	OpExp
	OpLog // natural
	OpSin
	OpCos
	OpTan
	OpSinh
	OpCosh
	OpTanh
	OpSigmoid // 1/(1+exp(-x))
	OpDB      // 20·log10|x|, the level of an amplitude
	OpPowerDB // 10·log10(x), the level of a power

	OpAdd   // x + y
	OpSub   // x - y
	OpMul   // x·y
	OpDiv   // x/y
	OpRSub  // y - x
	OpRDiv  // y/x
	OpMax   // x if x >= y, else y, also for NaN
	OpMin   // x if x <= y, else y, also for NaN
	OpHypot // sqrt(x² + y²), without overflow on the way
	OpBelow // 0 if x >= y, else 1
	OpAbove // 0 if x <= y, else 1

	OpWhere  // x if y is not 0, else 0
	OpUnless // x if y is 0, else 0
	OpSet    // y

	NumOps // how many there are
)

var opNames = [NumOps]string{
	"neg", "abs", "square", "relu", "heaviside", "sqrt", "exp", "log", "sin", "cos", "tan",
	"sinh", "cosh", "tanh", "sigmoid", "db", "powerdb",
	"add", "sub", "mul", "div", "rsub", "rdiv", "max", "min", "hypot", "below", "above",
	"where", "unless", "set",
}

// String returns the name that [ParseChain] takes.
func (op Op) String() string {
	if op >= NumOps {
		return "op " + strconv.Itoa(int(op))
	}
	return opNames[op]
}

// Binary reports whether op takes a second operand.
func (op Op) Binary() bool { return op >= OpAdd }

// Step returns the step of an op that takes no second operand.
func (op Op) Step() Step { return Step{Op: op} }

// By returns the step whose second operand is the number y.
func (op Op) By(y float64) Step { return Step{Op: op, Value: y} }

// With returns the step whose second operand is the tensor y, broadcast.
func (op Op) With(y Tensor) Step {
	y.err = y.Err()
	return Step{Op: op, with: y}
}

// A Step is one link of a [Chain].
type Step struct {
	Op    Op
	Value float64 // the second operand, unless the step came from [Op.With]
	with  Tensor
}

// String gives the step as [ParseChain] takes it.
func (s Step) String() string {
	switch {
	case !s.Op.Binary():
		return s.Op.String()
	case !s.with.absent():
		return s.Op.String() + "=" + s.with.String()
	}
	return s.Op.String() + "=" + strconv.FormatFloat(s.Value, 'g', -1, 64)
}

// A Chain is steps that [Apply] runs one after another.
type Chain []Step

// String gives the chain as [ParseChain] takes it.
func (c Chain) String() string {
	steps := make([]string, len(c))
	for i, step := range c {
		steps[i] = step.String()
	}
	return strings.Join(steps, ",")
}

// StepNames lists the steps that [ParseChain] takes. The name of one that needs
// a number ends in "=".
func StepNames() []string {
	names := make([]string, OpWhere)
	for op := range OpWhere {
		names[op] = op.String()
		if op.Binary() {
			names[op] += "="
		}
	}
	return names
}

// ParseChain reads a list of steps such as "mul=4,tanh". An empty list has none.
func ParseChain(list string) (Chain, error) {
	if strings.TrimSpace(list) == "" {
		return nil, nil
	}
	var chain Chain
	for text := range strings.SplitSeq(list, ",") {
		step, err := parseStep(text)
		if err != nil {
			return nil, err
		}
		chain = append(chain, step)
	}
	return chain, nil
}

func parseStep(text string) (Step, error) {
	name, number, hasNumber := strings.Cut(text, "=")
	name = strings.ToLower(strings.TrimSpace(name))
	found := slices.Index(opNames[:OpWhere], name)
	op := Op(found)
	switch {
	case strings.TrimSpace(text) == "":
		return Step{}, errors.New("a step is empty: write a list such as mul=4,tanh")
	case found < 0:
		return Step{}, fmt.Errorf("unknown step %q: use %s", name, strings.ReplaceAll(strings.Join(StepNames(), ", "), "=", "=N"))
	case !op.Binary() && hasNumber:
		return Step{}, fmt.Errorf("step %s takes no number: write just %[1]s", op)
	case !op.Binary():
		return op.Step(), nil
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	switch {
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return Step{}, fmt.Errorf("step %q needs a finite number, as in %s=0.5", strings.TrimSpace(text), op)
	case op == OpDiv && value == 0:
		return Step{}, errors.New("step div=0 divides by zero: give another number")
	}
	return op.By(value), nil
}
