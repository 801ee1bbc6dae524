package signal

import (
	"bytes"
	"slices"
)

// needsDouble reports whether float32 could change a printed figure. Its rounding
// lies 135 dB under the signal, so it will do wherever the record's own noise is
// everywhere above that of 16-bit samples. Short records get float64 all the same,
// since it costs nothing there.
func needsDouble(backend Backend, e *excerpt) (bool, error) {
	switch size := e.info.Format.Encoding.Size(); {
	case size == 1:
		return false, nil
	case e.short(wholeRecord) || size == 8:
		return true, nil
	case size == 2:
		return false, nil
	}
	const size, segments, slice = 1024, 4, 32
	head, err := e.peek(size * segments)
	if err != nil || len(head) < size*e.info.Format.FrameSize() {
		return true, err
	}
	t := makeTaper(Kaiser, size)
	job := PowerJob{Format: e.info.Format, Window: t.values, Size: size, Hop: size, Double: true, Frames: size * segments}
	quiet := false
	_, err = backend.Power(e.workContext(), job, bytes.NewReader(head), func(row PowerRow) error {
		for power := range slices.Chunk(slices.Clone(row.Power), job.Bins()) {
			// Sound may yet grow as loud as full scale.
			loudest := total(power) / float64(len(power))
			if e.info.FullScale {
				loudest = max(loudest, float64(row.Segments)*t.s2)
			}
			for part := range slices.Chunk(power, slice) {
				quiet = quiet || !finite(loudest) || medianOf(part) <= 1e-10*loudest
			}
		}
		return nil
	})
	return quiet, err
}
