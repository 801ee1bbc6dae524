package flac

// predict adds to each residual after the first order samples the weighted sum of
// the samples before it. The orders that encoders use by default are unrolled,
// with weights of zero for the rest, and hold the latest sample in a register.
func predict(plane []int64, w *[maxOrder]int64, order int, shift uint) {
	shift &= 63
	start := maxOrder + order
	latest := plane[start-1]
	switch {
	case order == 0:
	case order <= 4:
		for s := plane[start-4:]; len(s) > 4; s = s[1:] {
			latest = s[4] + (w[3]*s[0]+w[2]*s[1]+w[1]*s[2]+w[0]*latest)>>shift
			s[4] = latest
		}
	case order <= 8:
		for s := plane[start-8:]; len(s) > 8; s = s[1:] {
			latest = s[8] + (w[7]*s[0]+w[6]*s[1]+w[5]*s[2]+w[4]*s[3]+w[3]*s[4]+w[2]*s[5]+w[1]*s[6]+w[0]*latest)>>shift
			s[8] = latest
		}
	case order <= 12:
		for s := plane[start-12:]; len(s) > 12; s = s[1:] {
			older := w[11]*s[0] + w[10]*s[1] + w[9]*s[2] + w[8]*s[3] + w[7]*s[4] + w[6]*s[5]
			latest = s[12] + (older+w[5]*s[6]+w[4]*s[7]+w[3]*s[8]+w[2]*s[9]+w[1]*s[10]+w[0]*latest)>>shift
			s[12] = latest
		}
	default:
		for i := start; i < len(plane); i++ {
			var sum int64
			for j, weight := range w[:order] {
				sum += weight * plane[i-1-j]
			}
			plane[i] += sum >> shift
		}
	}
}
