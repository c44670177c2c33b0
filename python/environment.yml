# The tools of "make test-python" and "make wheel".
channels: [conda-forge]
dependencies:
  - python=3.12
  - scikit-learn=1.9
  - pandas
  - polars
  - pyarrow
  - pyamg # scikit-learn's own tests of eigen_solver="amg" expect it
  - pytest
  - ruff
  - mypy
  - hatchling
  - pip
