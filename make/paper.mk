.PHONY: paper

# `make paper DATA=folder` reproduces the paper into build/paper: see bench/paper/README.md.
paper: build
	$(if $(DATA),,$(error name the folder of the ten data sets with DATA=; see bench/paper/README.md))
	bench/paper/run.sh '$(DATA)' build/paper
