package export

import (
	"math"
	"slices"
	"testing"

	"github.com/spectrum/spectrum/cpu"
	"github.com/spectrum/spectrum/signal"
	"github.com/spectrum/spectrum/signal/gen"
)

func TestASpectrogramHasTheLevelsAndUnitOfTheSpectrum(t *testing.T) {
	for _, kind := range []string{"sine", "complex"} {
		for _, scale := range signal.Scales() {
			spec, _ := gen.Parse(kind+"=1k,amp=0.3,rate=8192", 0)
			src, err := spec.Source(kind)
			if err != nil {
				t.Fatal(err)
			}
			spectrum, err := signal.Analyze(t.Context(), cpu.New(), src, signal.Settings{Size: 1024, Scale: scale})
			if err != nil {
				t.Fatal(err)
			}
			s, err := signal.NewSpectrogram(t.Context(), cpu.New(), src, signal.SpectrogramSettings{Columns: 4, Rows: 16, Size: 1024, Scale: scale})
			if err != nil {
				t.Fatal(err)
			}
			got, want := float64(slices.Max(s.Channels[0].DB)), spectrum.DB(slices.Max(spectrum.Channels[0].Values))
			if math.Abs(got-want) > 0.01 || sharedUnit(s) != spectrum.DBUnit(0) {
				t.Errorf("the %s of a %s tone is %.2f %s, want %.2f %s", scale, kind, got, sharedUnit(s), want, spectrum.DBUnit(0))
			}
		}
	}
}
