# The tools of "make bench-peers", "make bench-scaling" and "make bench-sweep".
channels: [conda-forge]
dependencies:
  - python=3.12
  - scikit-learn=1.9
  - faiss-cpu
  - dask-ml
  - matplotlib-base
  - pyarrow
