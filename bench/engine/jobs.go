package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spectrum/spectrum/signal/tensor"
)

// A job is one operation, with the fastest plain way to say it to each peer: into
// an array that exists already, wherever the peer can.
type job struct {
	name         string
	single       bool // one element-wise operation or reduction
	run          func() error
	numpy, torch string // empty if that peer is not timed
}

func (o *operands) jobs() []job {
	jobs := slices.Concat(o.arithmetic(), o.reductions(), o.layouts(), o.products())
	if o.x.Type() == tensor.Int32 {
		return append(jobs, o.unary("sqrt", tensor.Sqrt, "np.sqrt(x, out=r, dtype='f', casting='unsafe')", ""))
	}
	return append(jobs, o.functions()...)
}

func (o *operands) unary(name string, f func(dst, x tensor.Tensor) error, numpy, torch string) job {
	return job{name, true, func() error { return f(o.r, o.x) }, numpy, torch}
}

func (o *operands) binary(name string, f func(dst, a, b tensor.Tensor) error, y tensor.Tensor, numpy, torch string) job {
	return job{name, true, func() error { return f(o.r, o.x, y) }, numpy, torch}
}

func (o *operands) arithmetic() []job {
	divide := "np.divide"
	if o.x.Type() == tensor.Int32 {
		divide = "np.floor_divide"
	}
	return []job{
		{"fill", true, func() error { return tensor.Fill(o.r, 3) }, "r.fill(3)", "r.fill_(3)"},
		o.binary("add", tensor.Add, o.y, "np.add(x, y, out=r)", "torch.add(x, y, out=r)"),
		o.binary("sub", tensor.Sub, o.y, "np.subtract(x, y, out=r)", "torch.sub(x, y, out=r)"),
		o.binary("mul", tensor.Mul, o.y, "np.multiply(x, y, out=r)", "torch.mul(x, y, out=r)"),
		o.binary("div", tensor.Div, o.y, divide+"(x, y, out=r)", "torch.div(x, y, out=r)"),
		o.binary("add a row", tensor.Add, o.v, "np.add(x, v, out=r)", "torch.add(x, v, out=r)"),
		o.binary("mul by a column", tensor.Mul, o.v.Reshape(o.n, 1), "np.multiply(x, v[:, None], out=r)", "torch.mul(x, v[:, None], out=r)"),
		o.binary("maximum", tensor.Maximum, o.y, "np.maximum(x, y, out=r)", "torch.maximum(x, y, out=r)"),
		o.binary("minimum", tensor.Minimum, o.y, "np.minimum(x, y, out=r)", "torch.minimum(x, y, out=r)"),
		{"scalar div", true, func() error { return tensor.ScalarDiv(o.r, 30000, o.x) }, divide + "(30000, x, out=r)", "torch.reciprocal(x, out=r)"},
		o.unary("neg", tensor.Neg, "np.negative(x, out=r)", "torch.neg(x, out=r)"),
		o.unary("square", tensor.Square, "np.square(x, out=r)", "torch.mul(x, x, out=r)"),
		o.unary("relu", tensor.ReLU, "np.maximum(x, 0, out=r)", "torch.clamp_min(x, 0, out=r)"),
		o.unary("heaviside", tensor.Heaviside, "np.greater(x, 0, out=r)", "torch.sign(x, out=r)"),
		{
			"maximum with winner", false, func() error { return tensor.MaximumWinner(o.r, o.s, o.x, o.y) },
			"np.maximum(x, y, out=r); np.less(x, y, out=s)", "",
		},
		{
			"distribute", false, func() error { return tensor.Distribute(o.r, o.s, o.x, o.y) },
			"np.multiply(x, y == 0, out=r); np.subtract(x, r, out=s)", "",
		},
	}
}

func (o *operands) functions() []job {
	var jobs []job
	for _, op := range []tensor.Op{
		tensor.OpSqrt, tensor.OpExp, tensor.OpLog, tensor.OpSin, tensor.OpCos, tensor.OpTan, tensor.OpSinh, tensor.OpCosh, tensor.OpTanh,
	} {
		apply := func(dst, x tensor.Tensor) error { return tensor.Apply(dst, x, op.Step()) }
		jobs = append(jobs, o.unary(op.String(), apply, fmt.Sprintf("np.%v(x, out=r)", op), fmt.Sprintf("torch.%v(x, out=r)", op)))
	}
	chain, short, pairs := need(tensor.ParseChain("mul=2,add=1,sigmoid,square")), min(1<<20, o.x.Len()), o.x.Len()/2
	return append(jobs,
		o.unary("sigmoid", tensor.Sigmoid, "np.negative(x, out=r); np.exp(r, out=r); r += 1; np.divide(1, r, out=r)", "torch.sigmoid(x, out=r)"),
		job{
			"sigmoid of 2^20 values, beside SciPy's expit", false, func() error { return tensor.Sigmoid(head(o.r, short), head(o.x, short)) },
			"expit(x.ravel()[:2**20], out=r.ravel()[:2**20])", "",
		},
		job{
			"sigmoid(2x+1)²", false, func() error { return tensor.Apply(o.r, o.x, chain...) },
			"np.multiply(x, -2, out=r); r -= 1; np.exp(r, out=r); r += 1; np.divide(1, r, out=r); r *= r",
			"torch.mul(x, 2, out=r).add_(1).sigmoid_().mul_(r)",
		},
		job{
			"magnitude", false, func() error { return tensor.Magnitude(head(o.r, pairs), o.x.Reshape(pairs, 2)) },
			"np.abs(x.ravel().view(f'c{2 * x.itemsize}'), out=r.ravel()[:n * n // 2])",
			"torch.abs(torch.view_as_complex(x.view(-1, 2)), out=r.view(-1)[:n * n // 2])",
		},
	)
}

func (o *operands) reductions() []job {
	var jobs []job
	for _, kind := range []struct {
		name, torch string
		reduce      func(dst, x tensor.Tensor, axes ...int) error
	}{{"sum", "sum", tensor.Sum}, {"mean", "mean", tensor.Mean}, {"max", "amax", tensor.Max}, {"min", "amin", tensor.Min}} {
		// NumPy would otherwise sum int32 values in 64 bits, which is more work than ours.
		options := map[string]string{"sum": ", dtype=x.dtype"}[kind.name]
		add := func(over string, dst, x tensor.Tensor, view, out string, axes ...int) {
			axis := strings.NewReplacer("[]", "None", "[", "(", " ", ", ", "]", ",)").Replace(fmt.Sprint(axes))
			if kind.name == "mean" && x.Type() == tensor.Int32 {
				out = "None" // NumPy's mean is a float
			}
			jobs = append(jobs, job{
				kind.name + over, true, func() error { return kind.reduce(dst, x, axes...) },
				fmt.Sprintf("%s.%s(%s%s, out=%s)", view, kind.name, axis, options, out),
				fmt.Sprintf("%s.%s(%s)", view, kind.torch, strings.TrimPrefix(axis, "None")),
			})
		}
		add("", o.one, o.x, "x", "None")
		add(" of columns", o.w, o.x, "x", "w", 0)
		add(" of rows", o.w, o.x, "x", "w", 1)
		if quarter := head(o.r, o.n*o.n/4); kind.name == "sum" || kind.name == "max" {
			add(" over axes 0 and 2", o.w, o.x.Reshape(16, o.n, o.n/16), "x.reshape(16, n, -1)", "w", 0, 2)
			add(" of rows of 4", quarter, o.x.Reshape(o.n*o.n/4, 4), "x.reshape(-1, 4)", "r.ravel()[:n * n // 4]", 1)
			add(" of columns of 4", quarter, o.x.Reshape(4, o.n*o.n/4), "x.reshape(4, -1)", "r.ravel()[:n * n // 4]", 0)
		}
	}
	n := o.n
	for _, length := range []int{4, 16, 64, 128} {
		count := n * n / length
		jobs = append(jobs, job{
			fmt.Sprint("argmax of rows of ", length), false,
			func() error {
				return tensor.MaxIndex(head(o.r, count), head(o.k, count), o.x.Reshape(count, length), 1)
			},
			fmt.Sprintf("x.reshape(-1, %d).argmax(1)", length), "",
		})
	}
	slice := o.x.Slice(1, 1, n-1)
	return append(jobs,
		job{"max of a slice", false, func() error { return tensor.Max(o.one, slice) }, "x[:, 1:-1].max()", ""},
		job{"max of a slice's rows", false, func() error { return tensor.Max(o.w, slice, 1) }, "x[:, 1:-1].max(1, out=w)", ""},
		job{"max of a slice's columns", false, func() error { return tensor.Max(head(o.w, n-2), slice, 0) }, "x[:, 1:-1].max(0, out=w[2:])", ""},
		job{"sum of every other value", false, func() error { return tensor.Sum(o.one, o.x.Reshape(n*n/2, 2).Index(1, 0)) }, "x.ravel()[::2].sum(dtype=x.dtype)", ""},
		job{"argmax", true, func() error { return tensor.MaxIndex(o.one, head(o.j, 1), o.x) }, "x.argmax()", "x.argmax()"},
		job{"argmax of columns", true, func() error { return tensor.MaxIndex(o.w, o.j, o.x, 0) }, "x.argmax(0)", "torch.max(x, 0, out=(w, j))"},
		job{"argmin of rows", true, func() error { return tensor.MinIndex(o.w, o.j, o.x, 1) }, "x.argmin(1)", "torch.min(x, 1, out=(w, j))"},
	)
}

// layouts move elements about. Only NumPy is timed on them.
func (o *operands) layouts() []job {
	n, x, y, r := o.n, o.x, o.y, o.r
	halves := func(t tensor.Tensor) []tensor.Tensor {
		return []tensor.Tensor{head(t, n, n/2), t.Reshape(2, n, n/2).Index(0, 1)}
	}
	quarter, patch := n*n/4, tensor.Patch{Width: 3, Height: 3, Padding: 1, Stride: 1}
	layout := func(name string, run func() error, numpy string) job { return job{name: name, run: run, numpy: numpy} }
	return []job{
		layout("gather", func() error { return tensor.Gather(head(r, quarter), x.Reshape(quarter, 4), o.i, 1, -1) },
			"np.take_along_axis(x.reshape(-1, 4), i, 1)"),
		layout("scatter", func() error { return tensor.Scatter(r.Reshape(quarter, 4), head(x, quarter), o.i, 1, -1) },
			"r.fill(0); np.put_along_axis(r.reshape(-1, 4), i, x.reshape(-1, 1)[:len(i)], 1)"),
		layout("fill diagonal", func() error { return tensor.FillDiagonal(r, 1) }, "np.fill_diagonal(r, 1)"),
		layout("extract diagonal", func() error { return tensor.ExtractDiagonal(o.w, x) }, "np.copyto(w, np.diagonal(x))"),
		layout("band", func() error { return tensor.Band(r, x, tensor.Unbounded, 5) }, "np.tril(x, 5)"),
		layout("arange", func() error { return tensor.Arange(r, 0, float64(n*n)) }, "np.arange(n * n, dtype=x.dtype)"),
		layout("transpose", func() error { return tensor.Permute(r, x, 1, 0) }, "np.copyto(r, x.T)"),
		layout("transpose and add", func() error { return tensor.PermuteAdd(r, x, y, 1, 0) }, "np.add(x.T, y, out=r)"),
		layout("permute three axes", func() error { return tensor.Permute(r.Reshape(n, 16, n/16), x.Reshape(16, n, n/16), 1, 0, 2) },
			"np.copyto(r.reshape(n, 16, -1), x.reshape(16, n, -1).transpose(1, 0, 2))"),
		layout("read every fourth", func() error { return tensor.Read(head(r, quarter), x.Reshape(quarter, 4), tensor.All, 1) },
			"np.copyto(r.ravel()[:n * n // 4], x.ravel()[1::4])"),
		layout("write every fourth", func() error { return tensor.Write(r.Reshape(quarter, 4), head(x, quarter), tensor.All, 1) },
			"r.ravel()[1::4] = x.ravel()[:n * n // 4]"),
		layout("write and add", func() error { return tensor.WriteAdd(r, o.v, x, 7) }, "r[...] = x; r[7] += v"),
		layout("reverse a vector", func() error { return tensor.Reverse(head(r, n*n), head(x, n*n)) }, "np.copyto(r.ravel(), x.ravel()[::-1])"),
		layout("reverse and add", func() error { return tensor.ReverseAdd(r, x, y) }, "np.add(x[::-1], y, out=r)"),
		layout("concatenate", func() error { return tensor.Concat(r, halves(x), 1) }, "np.concatenate(x.reshape(2, n, -1), 1, out=r)"),
		layout("split", func() error { return tensor.Split(halves(r), x, 1) }, "p = r.reshape(2, n, -1); p[0], p[1] = np.split(x, 2, 1)"),
		layout("image to columns", func() error { return tensor.ImageToColumns(o.columns, o.images, patch) },
			"p = np.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1)]); p = sliding_window_view(p, (3, 3), (2, 3)).transpose(1, 4, 5, 0, 2, 3); np.copyto(columns.reshape(p.shape), p)"),
		layout("columns to image", func() error { return tensor.ColumnsToImage(o.images, o.columns, patch) },
			"m = n // 16; p = np.zeros((4, 4, m + 2, m + 2), x.dtype); c = columns.reshape(4, 9, 4, m, m).transpose(1, 2, 0, 3, 4); "+
				"[p[:, :, k // 3:, k % 3:][:, :, :m, :m].__iadd__(c[k]) for k in range(9)]; np.copyto(images, p[:, :, 1:-1, 1:-1])"),
	}
}

func (o *operands) products() []job {
	product := func(m, k, n int, transposed bool) job {
		name, b, second := fmt.Sprintf("matrix product %d×%d×%d", m, k, n), head(o.y, k, n), fmt.Sprintf("(%d, %d)", k, n)
		if transposed {
			name, b, second = name+", transposed", head(o.y, n, k).Transpose(), fmt.Sprintf("(%d, %d).T", n, k)
		}
		call := fmt.Sprintf(".matmul(x.ravel()[:%d].reshape(%d, %d), y.ravel()[:%d].reshape%s, out=r.ravel()[:%d].reshape(%[2]d, %[7]d))",
			m*k, m, k, k*n, second, m*n, n)
		j := job{name: name, run: func() error { return tensor.MatMul(head(o.r, m, n), head(o.x, m, k), b) }, numpy: "np" + call, torch: "torch" + call}
		if min(m, n) < 16 && k <= o.n {
			j.torch = ""
		}
		return j
	}
	n := min(o.n/2, 4096)
	if o.x.Type() == tensor.Int32 {
		n = o.n / 8 // NumPy has only a plain loop
	}
	return []job{
		product(n, n, n, false), product(n/2, n/2, n/2, false), product(n-min(49, n/2), n-3, n-min(111, n/2), true),
		product(o.n, o.n, 1, false), product(1, o.n, o.n, false), product(1, o.n*o.n, 1, false),
		product(o.n*o.n/4, 3, 3, false), product(4, o.n*o.n/4, 4, false),
		product(2, o.n*o.n/8, 2, false), product(o.n*o.n/32, 8, 8, false),
	}
}
