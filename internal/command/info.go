package command

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/ascfast/ascfast"
)

func init() {
	register(command{
		name: "info", rank: 70, summary: "Show the version, backend, BLAS build, SIMD level and threads",
		examples: `
  ascfast info
  ascfast info --backend openblas     # fails unless OpenBLAS is built in
`,
		define: func(f *flagSet) action {
			var rt ascfast.Runtime
			runtimeFlags(f, &rt)
			return func(s *session, _ []string) error {
				info, err := s.runtime(&rt)
				if err != nil {
					return err
				}
				_, err = fmt.Fprintf(s.stdout, "version  %s (%s, %s/%s)\nbackend  %s\nblas     %s\nsimd     %s\nthreads  %d\n",
					ascfast.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH, info.Backend, cmp.Or(info.BLAS, "none"), info.SIMD, info.Threads)
				return err
			}
		},
	})
}
