// Package cores says how many workers are worth starting.
package cores

import "runtime"

// Count returns how many goroutines can run at once. GOMAXPROCS alone is too many
// under the terminal interface, which raises it to keep processors free for keys.
func Count() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }
