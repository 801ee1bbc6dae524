package input

import (
	"fmt"
	"slices"
	"sync"

	"github.com/spectrum/spectrum/signal"
)

// Facts holds the Info of a source that learns more as it is read. Its methods
// are safe for concurrent use.
type Facts struct {
	mu     sync.Mutex
	info   signal.Info
	warned map[string]int // the place in info.Warnings of each topic
	begun  bool
}

// NewFacts starts from info, and numbers the channels if it names none.
func NewFacts(info signal.Info) *Facts {
	if info.Channels == nil {
		info.Channels = signal.NumberedChannels(info.Format.Channels)
	}
	return &Facts{info: info, warned: map[string]int{}}
}

// Info returns what is known so far.
func (f *Facts) Info() signal.Info {
	f.mu.Lock()
	defer f.mu.Unlock()
	info := f.info
	info.Warnings, info.Inferences = slices.Clone(info.Warnings), slices.Clone(info.Inferences)
	return info
}

// Learn changes what is known.
func (f *Facts) Learn(change func(*signal.Info)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.info)
}

// Warn sets the one warning on a topic, so that reading twice does not repeat it.
func (f *Facts) Warn(topic, format string, args ...any) {
	f.Learn(func(info *signal.Info) {
		if _, ok := f.warned[topic]; !ok {
			f.warned[topic] = len(info.Warnings)
			info.Warnings = append(info.Warnings, "")
		}
		info.Warnings[f.warned[topic]] = fmt.Sprintf(format, args...)
	})
}

// Begin checks a call of Frames: that first is a frame, and that a stream is unread.
func (f *Facts) Begin(first int64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case first < 0:
		return fmt.Errorf("frame %d is before the start", first)
	case f.info.Stream && f.begun:
		return signal.ErrConsumed
	}
	f.begun = true
	return nil
}

// Ended records that the signal proved to be so many frames long, and warns if
// more were promised.
func (f *Facts) Ended(frames int64) {
	var promised int64
	f.Learn(func(info *signal.Info) { promised, info.Frames = info.Frames, frames })
	if frames < promised {
		f.Warn("short", "the file is cut off: it holds %d of the %d samples that it should", frames, promised)
	}
}
