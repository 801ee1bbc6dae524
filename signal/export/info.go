package export

import (
	"io"

	"github.com/spectrum/spectrum/signal"
)

type infoJSON struct {
	sourceJSON
	Kind       string           `json:"kind"`
	Samples    int64            `json:"samples"`
	Duration   *float64         `json:"duration_s"`
	Uneven     bool             `json:"uneven"`
	Inferences []string         `json:"inferences"`
	Channels   []statisticsJSON `json:"channels"`
}

type statisticsJSON struct {
	Name    string  `json:"name"`
	Unit    string  `json:"unit"`
	RMS     float64 `json:"rms"`
	DC      float64 `json:"dc"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Crest   float64 `json:"crest_factor"`
	Missing int64   `json:"missing"`
}

func newStatisticsJSON(s signal.Statistics) statisticsJSON {
	return statisticsJSON{s.Name, s.Unit, s.RMS, s.Mean, s.Min, s.Max, s.Crest, s.Missing}
}

// WriteInfo writes what is known of a source as one line of JSON.
func WriteInfo(w io.Writer, info signal.Info, channels []signal.Statistics) error {
	object := infoJSON{
		sourceJSON: newSourceJSON(info, info.Warnings), Kind: info.Kind, Samples: info.Frames,
		Uneven: info.Times != nil, Inferences: append([]string{}, info.Inferences...),
	}
	if info.Rate > 0 {
		object.Duration = new(float64(info.Frames) / info.Rate)
	}
	for _, channel := range channels {
		object.Channels = append(object.Channels, newStatisticsJSON(channel))
	}
	return WriteJSON(w, object)
}
