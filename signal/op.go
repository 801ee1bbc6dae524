package signal

// An Op is an operation over a whole signal.
type Op string

// The operations. Forward transforms are X[k] = Σ x[j]·exp(-2πi·jk/n), unscaled.
const (
	FFT      Op = "fft"
	IFFT     Op = "ifft"      // the inverse, scaled by 1/n
	DFT      Op = "dft"       // the direct sum, with a sine and cosine per term
	DFTRoots Op = "dft-roots" // the direct sum, with a table of the n roots of unity
	Sigmoid  Op = "sigmoid"   // 1/(1+exp(-x)) of each value; it runs on the tensor engine
)

// Ops lists every operation.
func Ops() []Op { return []Op{FFT, IFFT, DFT, DFTRoots, Sigmoid} }

// Fourier reports whether op is one that [Backend.Transform] takes.
func (op Op) Fourier() bool { return op != Sigmoid }

// Forward reports whether op takes a signal to its spectrum.
func (op Op) Forward() bool { return op == FFT || op.Direct() }

// Direct reports whether op is a direct sum, whose time grows with the square of the length.
func (op Op) Direct() bool { return op == DFT || op == DFTRoots }
