package signal

// Helpers that the tests outside the package try directly.
var (
	NoteName      = noteName
	StrongestBins = strongestBins
)
