package ascfast

import "github.com/ascfast/ascfast/internal/method"

// Retuned returns options whose constants are the default's after a change.
func Retuned(change func(*method.Tuning)) Options {
	tuning := method.Default()
	change(&tuning)
	return Options{tuning: &tuning}
}
