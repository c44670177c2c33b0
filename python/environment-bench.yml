# The tools of "make bench-peers", "make bench-quality", "make bench-scaling" and "make bench-sweep".
channels: [conda-forge]
dependencies:
  - python=3.12
  - scikit-learn=1.9
  - faiss-cpu
  - dask-ml
  - hdbscan
  - matplotlib-base
  - pandas
  - pyarrow
  - python-igraph
  - umap-learn
  - pip
  - pip: [evoc]
