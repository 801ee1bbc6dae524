//go:build linux || darwin

package rescue

import (
	"bufio"
	"encoding/json"
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

// modesVariable holds the terminal's modes, and makes a process the watcher.
const modesVariable = "SPECTRUM_RESCUE_MODES"

// leave undoes what a full-screen program asks of a terminal. It starts by
// cancelling any escape sequence that the crash cut short.
const leave = "\x18" + ansi.ResetModeSynchronizedOutput + ansi.ResetStyle +
	ansi.ResetModeMouseAnyEvent + ansi.ResetModeMouseExtSgr + ansi.ResetModeBracketedPaste + ansi.ResetModeUnicodeCore +
	ansi.ResetModifyOtherKeys + ansi.DisableKittyKeyboard + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor

func init() {
	if modes := os.Getenv(modesVariable); modes != "" {
		watch(modes)
		os.Exit(0)
	}
}

// watch is the whole of the watcher. Its input is the crash report, which is
// empty if the program was killed. It has nobody to tell of its own errors.
func watch(modes string) {
	report := bufio.NewReader(os.Stdin)
	_, _ = report.Peek(1)
	var state term.State
	if json.Unmarshal([]byte(modes), &state) == nil {
		_ = term.Restore(os.Stdout.Fd(), &state)
	}
	_, _ = os.Stdout.WriteString(leave)
	_, _ = report.WriteTo(os.Stderr)
}

// Watch notes the modes of the terminal on standard output, and restores them if
// the program ends before stop is called. Do not defer stop, as a panic would run it.
//
// Meanwhile standard error is silent if it is a terminal: what went there would
// spoil the screen and vanish with it.
func Watch() (stop func(), err error) {
	theirs, ours, err := narrowChannel()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	defer ours.Close() // The runtime keeps a copy.

	watcher, err := startWatcher(theirs)
	if err != nil {
		return nil, err
	}
	unmute := func() {}
	if watcher.Stderr != nil {
		unmute = mute()
	}
	stop = func() {
		unmute()
		_, _ = watcher.Process.Kill(), watcher.Wait() // Being killed is its only error.
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{})
	}
	if err := debug.SetCrashOutput(ours, debug.CrashOptions{}); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

func startWatcher(report *os.File) (*exec.Cmd, error) {
	state, err := term.GetState(os.Stdout.Fd())
	if err != nil {
		return nil, err
	}
	modes, err := json.Marshal(state)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	watcher := exec.Command(self)
	watcher.Env = append(os.Environ(), modesVariable+"="+string(modes))
	watcher.Stdin, watcher.Stdout = report, os.Stdout
	if term.IsTerminal(os.Stderr.Fd()) { // Anywhere else, the runtime's own report arrives.
		watcher.Stderr = os.Stderr
	}
	return watcher, watcher.Start()
}

// narrowChannel returns the ends of a channel that holds less than any crash
// report. The program then cannot finish dying, and hand the terminal to the
// shell, before the watcher has restored it.
func narrowChannel() (r, w *os.File, err error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	for _, end := range ends {
		unix.CloseOnExec(end)
		// With larger buffers the watcher merely races the shell.
		_ = unix.SetsockoptInt(end, unix.SOL_SOCKET, unix.SO_SNDBUF, 64)
		_ = unix.SetsockoptInt(end, unix.SOL_SOCKET, unix.SO_RCVBUF, 64)
	}
	return os.NewFile(uintptr(ends[0]), "report"), os.NewFile(uintptr(ends[1]), "report"), nil
}

// mute silences standard error. If that fails, a crash report shows twice.
func mute() (unmute func()) {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return func() {}
	}
	defer null.Close()
	saved, err := unix.FcntlInt(os.Stderr.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	_ = unix.Dup2(int(null.Fd()), unix.Stderr)
	return func() { _, _ = unix.Dup2(saved, unix.Stderr), unix.Close(saved) }
}
