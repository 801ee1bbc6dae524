package ir

// wholeOp returns an op on lanes of 32 bits that are read as int32.
func wholeOp(x86, neon string, word uint32, goFormula string) *Op {
	return &Op{X86: x86 + " {b}, {a}, {d}", NEON: neon, Word: word, Go: goFormula, Commutes: true}
}

var (
	opMulWhole = wholeOp("VPMULLD", "MUL", 0x4ea09c00, "fromBits[F](bitsOf({a}) * bitsOf({b}))")
	opMaxWhole = wholeOp("VPMAXSD", "SMAX", 0x4ea06400, "fromBits[F](uint64(max(int32(bitsOf({a})), int32(bitsOf({b})))))")
	opMinWhole = wholeOp("VPMINSD", "SMIN", 0x4ea06c00, "fromBits[F](uint64(min(int32(bitsOf({a})), int32(bitsOf({b})))))")

	opFromWhole = &Op{X86: "VCVTDQ2PS {a}, {d}", NEON: "SCVTF", Word: 0x4e21d800, Go: "F(int32(bitsOf({a})))"}
	opToWhole   = &Op{X86: "VCVTTPS2DQ {a}, {d}", NEON: "FCVTZS", Word: 0x4ea1b800, Go: "fromBits[F](uint64(int32({a})))"}

	opEqualWhole = &Op{
		X86: "VPCMPEQD {b}, {a}, {d}", AVX512: "VPCMPEQD {b}, {a}, K1; " + widenMask,
		NEON: "CMEQ", Word: 0x6ea08c00, Go: "mask[F](bitsOf({a}) == bitsOf({b}))",
	}
)

// MulWhole multiplies float32 lanes as if they were int32, and wraps.
func (k *Kernel) MulWhole(a, b *Vec) *Vec { return k.Apply(opMulWhole, 0, a, b) }

// MaxWhole is like [Kernel.MulWhole], for the greater of a and b.
func (k *Kernel) MaxWhole(a, b *Vec) *Vec { return k.Apply(opMaxWhole, 0, a, b) }

// MinWhole is like [Kernel.MulWhole], for the lesser of a and b.
func (k *Kernel) MinWhole(a, b *Vec) *Vec { return k.Apply(opMinWhole, 0, a, b) }

// EqualWhole is like [Kernel.MulWhole], for the mask of a == b.
func (k *Kernel) EqualWhole(a, b *Vec) *Vec { return k.Apply(opEqualWhole, 0, a, b) }

// FromWhole converts int32 lanes to float32.
func (k *Kernel) FromWhole(a *Vec) *Vec { return k.Apply(opFromWhole, 0, a) }

// ToWhole rounds float32 lanes toward zero, to int32. Targets differ on values out of range.
func (k *Kernel) ToWhole(a *Vec) *Vec { return k.Apply(opToWhole, 0, a) }
