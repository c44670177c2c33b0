//go:build unix

package command

import (
	"syscall"
	"time"
)

// cpuTime returns the processor time that the process has used, or -1 if the system does not say.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil {
		return -1
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
