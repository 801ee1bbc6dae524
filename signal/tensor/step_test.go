package tensor_test

import (
	"strings"
	"testing"

	"github.com/spectrum/spectrum/signal/tensor"
)

func TestParseChain(t *testing.T) {
	for list, want := range map[string]string{
		"":                   "",
		"mul=4,tanh":         "mul=4,tanh",
		"Mul = -2.50 , ReLU": "mul=-2.5,relu",
		"add=1e-3,db":        "add=0.001,db",
	} {
		if chain, err := tensor.ParseChain(list); err != nil || chain.String() != want {
			t.Errorf("%q gives %q (%v), want %q", list, chain, err, want)
		}
	}
}

func TestParseChainSaysWhatToWrite(t *testing.T) {
	for list, want := range map[string]string{
		"tanx":         `unknown step "tanx": use neg, abs,`,
		"\x1b[2J":      `unknown step "\x1b[2j"`,
		"mul":          `step "mul" needs a finite number, as in mul=0.5`,
		"mul=nan":      `step "mul=nan" needs a finite number`,
		"mul=1e999":    `step "mul=1e999" needs a finite number`,
		"tanh=2":       "step tanh takes no number",
		"div=0":        "step div=0 divides by zero",
		"mul=4,,tanh":  "a step is empty",
		"mul=0,5,tanh": `unknown step "5"`,
	} {
		if _, err := tensor.ParseChain(list); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", list, err, want)
		}
	}
}

func TestEveryStepNameParses(t *testing.T) {
	for _, name := range tensor.StepNames() {
		list := strings.Replace(name, "=", "=2", 1)
		if chain, err := tensor.ParseChain(list); err != nil || chain.String() != list {
			t.Errorf("%q gives %q (%v)", list, chain, err)
		}
	}
}
