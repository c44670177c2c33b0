# What "make wheel" and "make dist" link on Linux for x86-64: a current OpenBLAS, and an old C library.
channels: [conda-forge]
dependencies:
  - openblas=0.3.34=pthreads*
  - gcc_impl_linux-64=15
  - gfortran_impl_linux-64=15
  - sysroot_linux-64=2.17
