# ascfast.spark, on a cluster of two executor processes that listens on loopback only.
SPARK_ENV = $(eval SPARK_ENV := $(or $(shell scripts/python-env.sh spark),$(error The Spark tools are missing)))$(SPARK_ENV)
WITH_SPARK = PATH='$(CURDIR)/bin:$(SPARK_ENV)/bin':"$$PATH" JAVA_HOME="$$(test -d '$(SPARK_ENV)/lib/jvm' && echo '$(SPARK_ENV)/lib/jvm' || echo "$$JAVA_HOME")"
# Further flags for the benchmark, such as SPARK_BENCHFLAGS='kmeans --rows 1000000'.
SPARK_BENCHFLAGS =

.PHONY: test-spark bench-spark

# The benchmark starts the tests' cluster.
test-spark bench-spark: PYTHON = $(WITH_SPARK) PYTHONPATH='$(CURDIR)/python/src:$(CURDIR)/python/tests_spark' $(SPARK_ENV)/bin/python

test-spark: lib build
	cd python && $(PYTHON_IN_TREE) -m pytest -q tests_spark

bench-spark: lib build
	$(PYTHON_IN_TREE) bench/spark/bench.py $(SPARK_BENCHFLAGS)
