package command

import "runtime/pprof"

// profiled runs work, under the CPU profiler if path names a file for it.
func (s *session) profiled(path string, inputs []string, work func() error) error {
	file, err := s.create("--cpuprofile", path, inputs)
	if err != nil {
		return err
	}
	if file != nil {
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	return work()
}

func profileFlag(f *flagSet, path *string) {
	f.StringVar(path, "cpuprofile", "", "write a CPU profile for go tool pprof to `FILE`")
}
