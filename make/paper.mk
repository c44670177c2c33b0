.PHONY: paper

# `make paper DATA=folder` reproduces the paper into build/paper: see docs/paper.md.
paper: build
	$(if $(DATA),,$(error name the folder of the ten data sets with DATA=; see docs/paper.md))
	scripts/paper.sh '$(DATA)' build/paper
