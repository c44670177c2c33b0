#!/bin/sh
# Writes the files that the manual's recipes start from into the current folder. Each has planted groups.
set -eu

generate() { awk 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }'"$1"; }

customers() {
	generate 'BEGIN {
		split("free solo team", plan); split("31000 52000 82000", income); split("24 58 41", age)
		print "customer_id,age,income,plan,joined"
		for (i = 0; i < '"$1"'; i++) {
			g = i % 3 + 1
			printf "c%d,%d,%d,%s,%d-%02d-%02d\n", i, age[g] + 3 * normal(), income[g] + 4000 * normal(), plan[g],
				2020 + 5 * rand(), 1 + 12 * rand(), 1 + 28 * rand()
		}
	}'
}
customers 1200 >customers.csv
customers 90 >today.csv

ascfast gen blobs -n 900 -k 3 --columns 4 -q |
	awk -F, -v OFS=, 'NR == 1 { $5 = "species" } NR > 61 { $5 = "" } 1' >plants.csv
ascfast gen blobs -n 3000 -k 12 --columns 64 -q -o embeddings.npy
ascfast gen blobs -n 2000 -k 8 --columns 50 -q -o pcs.npy
ascfast gen blobs -n 400 -k 4 --columns 192 -q -o windows.npy
cp windows.npy next-meeting.npy

# Four topics of 100 words each, as counts and as text.
awk 'BEGIN {
	print "text" >"reviews.csv"
	for (word = 1; word <= 400; word++) print "word" word >"vocabulary.txt"
	for (i = 0; i < 800; i++) {
		counts = i % 4; text = ""
		for (word = 1; word <= 400; word++) if (rand() < (int((word - 1) / 100) == i % 4 ? 0.2 : 0.01)) {
			counts = counts " " word ":" (rand() < 0.8 ? 1 : 2); text = text " word" word
		}
		print counts >"words.svm"; print text >"reviews.csv"
	}
}'

# The folder of 10x Genomics: genes × cells, in three types.
mkdir -p filtered_feature_bc_matrix
(cd filtered_feature_bc_matrix && awk 'BEGIN {
	for (gene = 1; gene <= 300; gene++) print "ENSG" gene "\tGENE" gene "\tGene Expression" >"features.tsv"
	for (cell = 1; cell <= 600; cell++) {
		print "CELL" cell "-1" >"barcodes.tsv"
		for (gene = 1; gene <= 300; gene++) if (rand() < (gene % 3 == cell % 3 ? 0.25 : 0.02)) entry[n++] = gene " " cell " " int(1 + 4 * rand())
	}
	print "%%MatrixMarket matrix coordinate integer general\n300 600 " n
	for (i = 0; i < n; i++) print entry[i]
}' >matrix.mtx)

# Four communities, as edges, as E-values, and as purchases.
awk 'BEGIN {
	print "user,item" >"purchases.csv"
	for (i = 0; i < 200; i++) for (j = 0; j < i; j++) if (rand() < (i % 4 == j % 4 ? 0.4 : 0.01)) {
		print "n" i, "n" j >"edges.txt"
		print "p" i "\tp" j "\t1e-" (i % 4 == j % 4 ? 20 + int(60 * rand()) : 2) >"hits.tsv"
		print "u" i ",i" j "\nu" j ",i" i >"purchases.csv"
	}
}'
