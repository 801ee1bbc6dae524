//go:build linux && !nomic && !(cgo && miniaudio)

package mic

import (
	"fmt"

	"github.com/jfreymuth/pulse"
	"github.com/jfreymuth/pulse/proto"
)

// capture starts the default source of the user's sound server.
func capture(rate int, deliver func([]byte)) (stop func(), err error) {
	client, err := pulse.NewClient(pulse.ClientApplicationName("spectrum"))
	if err != nil {
		return nil, fmt.Errorf("no sound server (%w): start PipeWire or PulseAudio, or run: arecord -f dat | spectrum -", err)
	}
	stream, err := client.NewRecord(sink(deliver),
		pulse.RecordMono, pulse.RecordSampleRate(rate), pulse.RecordLatency(period.Seconds()),
		// RecordLatency also shrinks the server's buffer to two periods, after which
		// it discards sound unannounced. This restores the server's own limit.
		pulse.RecordRawOption(func(r *proto.CreateRecordStream) { r.BufferMaxLength = proto.Undefined }))
	if err != nil {
		client.Close()
		return nil, fmt.Errorf("cannot record (%w): choose an input device in the sound settings", err)
	}
	stream.Start()
	return client.Close, nil
}

// A sink is a pulse.Writer of float32 samples.
type sink func([]byte)

func (sink) Format() byte { return proto.FormatFloat32LE }

func (s sink) Write(p []byte) (int, error) {
	s(p)
	return len(p), nil
}
