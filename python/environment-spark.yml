# The tools of "make test-spark".
channels: [conda-forge]
dependencies:
  - python=3.12
  - pyspark=4.1
  - openjdk=17
  - scipy
  - pytest
