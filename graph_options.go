package ascfast

// GraphOptions tunes the cut of a graph. The zero value is right for most graphs.
type GraphOptions struct{}
