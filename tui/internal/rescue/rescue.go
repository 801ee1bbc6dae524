// Package rescue restores the terminal when the program crashes.
//
// No deferred call runs after a panic in another goroutine, a fatal error of the
// runtime or a fault in a GPU's driver. So a second process waits for the crash
// report, puts the terminal back, and prints the report where it can be read.
package rescue
