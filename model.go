package ascfast

// Model labels and embeds rows. It is safe for use from many goroutines.
type Model struct{}
