package export

import (
	"github.com/spectrum/spectrum/internal/figure"
	"github.com/spectrum/spectrum/internal/scale"
	"github.com/spectrum/spectrum/internal/text"
	"github.com/spectrum/spectrum/signal"
)

func linear(r signal.Range) scale.Axis { return scale.Axis{Min: r.From, Max: r.To} }

func frequencyAxis(run signal.Run, frequencies scale.Axis) figure.Axis {
	axis := figure.Axis{Axis: frequencies, Label: withUnit("Frequency", run.FrequencyUnit()), SI: run.Info.Rate != 0}
	if run.Info.Centre != 0 {
		axis.Label = withUnit("Offset from "+text.SI(run.Info.Centre, 10, "Hz"), run.FrequencyUnit())
	}
	return axis
}
