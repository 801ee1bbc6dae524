package signal

import (
	"math"
	"strings"
	"sync"
)

// A Window tapers each segment, so that a tone between bins leaks less.
// All are periodic: the formulas divide by the length L, not L-1.
type Window string

// The windows, each with its highest sidelobe.
const (
	Hann           Window = "hann"            // ½ - ½·cos(2πn/L); -31 dB, falling fast
	Rectangular    Window = "rectangular"     // no taper; -13 dB
	Hamming        Window = "hamming"         // 0.54 - 0.46·cos(2πn/L); -43 dB
	Blackman       Window = "blackman"        // three cosine terms; -58 dB
	BlackmanHarris Window = "blackman-harris" // four cosine terms; -92 dB
	FlatTop        Window = "flattop"         // five cosine terms, level to 0.01 dB between bins; -93 dB
	Kaiser         Window = "kaiser"          // I₀(β·√(1-(2n/L-1)²))/I₀(β), β = 38; below float64's floor
)

const kaiserBeta = 38

// Windows lists every window, the default first.
func Windows() []Window {
	return []Window{Hann, Rectangular, Hamming, Blackman, BlackmanHarris, FlatTop, Kaiser}
}

// ParseWindow returns the window of that name, or of its name in SciPy or MATLAB.
func ParseWindow(name string) (Window, error) {
	window := Window(strings.ToLower(name))
	switch window {
	case "rect", "boxcar", "none":
		return Rectangular, nil
	case "hanning":
		return Hann, nil
	case "blackmanharris":
		return BlackmanHarris, nil
	case "flat-top":
		return FlatTop, nil
	}
	return window, checkName("window", window, Windows())
}

// terms returns the a of w[n] = Σ a[m]·cos(2πmn/L), or nil for Kaiser.
func (w Window) terms() []float64 {
	switch w {
	case Rectangular:
		return []float64{1}
	case Hamming:
		return []float64{0.54, -0.46}
	case Blackman:
		return []float64{0.42, -0.5, 0.08}
	case BlackmanHarris:
		return []float64{0.35875, -0.48829, 0.14128, -0.01168}
	case FlatTop:
		return []float64{0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368}
	case Kaiser:
		return nil
	}
	return []float64{0.5, -0.5}
}

// Values returns the window over n samples.
func (w Window) Values(n int) []float64 {
	values := make([]float64, n)
	for i := 0; i <= n/2 && i < n; i++ {
		values[i] = w.at(float64(i) / float64(n))
		values[(n-i)%n] = values[i]
	}
	return values
}

// at returns the window at a position from 0 to 1.
func (w Window) at(position float64) float64 {
	if w == Kaiser {
		const i0Beta = 2068504714851044.5
		return besselI0(kaiserBeta*2*math.Sqrt(max(0, position*(1-position)))) / i0Beta
	}
	return cosineSum(w.terms(), position)
}

// cosineSum returns Σ terms[m]·cos(2πm·turns).
func cosineSum(terms []float64, turns float64) float64 {
	// cos((m+1)θ) = 2·cos(θ)·cos(mθ) - cos((m-1)θ)
	first := math.Cos(2 * math.Pi * turns)
	sum, cos, previous := 0.0, 1.0, first
	for _, a := range terms {
		sum += a * cos
		cos, previous = 2*first*cos-previous, cos
	}
	return sum
}

// besselI0 sums the power series of the modified Bessel function.
func besselI0(x float64) float64 {
	sum, term := 1.0, 1.0
	for k := 1.0; term > 1e-17*sum; k++ {
		term *= x * x / (4 * k * k)
		sum += term
	}
	return sum
}

// lobe returns the distance in bins from a tone to its first null.
func (w Window) lobe() float64 {
	if w == Kaiser {
		return math.Hypot(1, kaiserBeta/math.Pi)
	}
	return float64(len(w.terms()))
}

// response returns the magnitude that a unit tone leaves d bins away.
func (w Window) response(d float64) float64 {
	if w == Kaiser {
		scale := kaiserBeta / math.Sinh(kaiserBeta)
		square := kaiserBeta*kaiserBeta - math.Pi*math.Pi*d*d
		if root := math.Sqrt(square); square > 0 {
			return scale * math.Sinh(root) / root
		}
		return scale * math.Abs(sinc(math.Sqrt(-square)/math.Pi))
	}
	sum, terms := 0.0, w.terms()
	for m, a := range terms {
		sum += math.Abs(a) * (sinc(d-float64(m)) + sinc(d+float64(m))) / 2
	}
	return math.Abs(sum / terms[0])
}

// leakage returns an upper bound on the response from d bins outwards.
func (w Window) leakage(d float64) float64 {
	if d = math.Abs(d); d < w.lobe() {
		return max(w.response(d), w.leakage(w.lobe()))
	}
	// Sidelobes crest near the half bins, and one of them may be nulled.
	crest := max(math.Floor(d-0.5), math.Floor(w.lobe())) + 0.5
	return 1.3 * max(w.response(crest), w.response(crest+1), w.response(crest+2))
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

// A taper is a window of one length. It is never changed once made.
type taper struct {
	Window
	values []float64
	s1, s2 float64 // Σw and Σw²
}

func makeTaper(w Window, n int) *taper {
	t := &taper{Window: w, values: w.Values(n)}
	for _, v := range t.values {
		t.s1 += v
		t.s2 += v * v
	}
	return t
}

// lastTaper spares a live display from computing one window again and again.
var lastTaper struct {
	sync.Mutex
	*taper
}

// cachedTaper is makeTaper, for free if the last call was the same.
func cachedTaper(w Window, n int) *taper {
	lastTaper.Lock()
	t := lastTaper.taper
	lastTaper.Unlock()
	if t != nil && t.Window == w && len(t.values) == n {
		return t
	}
	if t = makeTaper(w, n); n <= wholeRecord {
		lastTaper.Lock()
		lastTaper.taper = t
		lastTaper.Unlock()
	}
	return t
}

// enbw returns the equivalent noise bandwidth in bins.
func (t *taper) enbw() float64 { return float64(len(t.values)) * t.s2 / (t.s1 * t.s1) }

// independent returns how many independent segments n overlapping ones are worth.
func (t *taper) independent(n float64, hop int) float64 {
	length, stride := len(t.values), max(1, len(t.values)/64)
	lagStep := max(1, length/hop/16)
	inflation := 1.0
	for lag := lagStep; lag*hop < length && float64(lag) < n; lag += lagStep {
		shared := 0.0
		for i := lag * hop; i < length; i += stride {
			shared += t.values[i] * t.values[i-lag*hop]
		}
		shared *= float64(stride) / t.s2
		inflation += 2 * float64(lagStep) * (1 - float64(lag)/n) * shared * shared
	}
	return max(1, n/inflation)
}
