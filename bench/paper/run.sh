#!/bin/sh
# Reproduces the experiments of the ASC paper. bench/paper/README.md says where the data comes from.
#
#   bench/paper/run.sh DATA OUT [PART...]
#
# The parts are tables, whole, exact, ldmgi, default and figures; with none, all run.
set -eu
data=$1 out=$2
shift 2
ascfast=${ASCFAST:-bin/ascfast}
# Exact methods on Letter hold 2.8 GB and are slow, and only their random start differs between runs.
exact_runs=${EXACT_RUNS:-1}

small='protein thyroid ionosphere dermatology balance yeast segmentation waveform21 satimage'
swept='balance ionosphere dermatology yeast'
tuned='--tune --sigma paper --scale none,standard,minmax'

file_of() {
	for file in "$data/$1.csv" "$data/$1.csv.gz"; do
		[ -f "$file" ] && echo "$file" && return
	done
	echo "$data has no $1.csv or $1.csv.gz; see bench/paper/README.md" >&2
	return 1
}

# compare NAME 'SET...' 'FLAG...' [FLAG...] writes OUT/NAME.csv.
compare() {
	name=$1 sets=$2 flags=$3
	shift 3
	for set in $sets; do
		file=$(file_of "$set")
		set -- "$@" "$file"
	done
	# shellcheck disable=SC2086
	"$ascfast" compare "$@" $flags --label-column class --threads 1 --clock cpu -o "$out/$name.csv"
}

for set in $small letter; do file_of "$set" >/dev/null; done
mkdir -p "$out"
for part in ${*:-tables whole exact ldmgi default figures}; do
	case $part in
	tables) compare tables "$small" "--methods njw,lsc,pic,asc-gaussian --runs 20 --anchors 10% --neighbors 3 $tuned --tune-rows 1500" ;;
	whole) compare whole 'segmentation waveform21 satimage letter' "--methods lsc,asc-gaussian --runs 20 --anchors 10% --neighbors 3 $tuned" ;;
	exact) compare letter-exact letter "--methods njw,pic --runs $exact_runs $tuned --tune-rows 1500" ;;
	ldmgi)
		# The paper's grid for λ, which is σ².
		compare table7 'protein ionosphere waveform21 satimage' '--methods ldmgi --neighbors 4 --runs 20 --tune --tune-rows 1500' \
			--sigma 0.0001,0.001,0.01,0.1,1,10,100,1000,10000 --scale none,standard,minmax
		;;
	default) compare default "$small letter" '--methods asc --runs 20 --scale none,standard' ;;
	figures)
		sweep="--methods asc-gaussian --runs 20 --measures accuracy $tuned"
		compare figure3 "$swept" "$sweep --anchors 10%,20%,30%,40%,50%,60%,70%,80%,90%,100%" --plot "$out/paper-figure3.png"
		# σ is chosen with the first value.
		compare figure4 "$swept" "$sweep --anchors 10% --neighbors 3,1,2,4,5,6,7,8,9,10" --plot "$out/paper-figure4.png"
		go run ./internal/lab/compare/figure1 "$out/paper-figure1.png"
		;;
	*) echo "there is no part $part" >&2 && exit 2 ;;
	esac
done
