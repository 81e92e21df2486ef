# What the benchmarks share: pairs of figures in, one line out.
# shellcheck shell=bash
set -euo pipefail
# shellcheck source=tests/lib/stack.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/stack.bash"

export SPIN=1 OMPI_MCA_mpi_yield_when_idle=0 OMPI_MCA_osc=^ucx,pt2pt
PAIRS=${PAIRS:-15}

# summarise TITLE UNIT TARGET, of the lines "baseline measured" on standard input:
# the medians, and the median and quartiles of the ratios.
summarise() {
    awk -v title="$1" -v unit="$2" -v target="$3" '
        function insert(list, value,    i) {
            for (i = NR; i > 1 && list[i - 1] > value; i--)
                list[i] = list[i - 1]
            list[i] = value
        }
        function at(list, part) { return list[int(part * (NR - 1) + 1.5)] }
        NF != 2 || $1 <= 0 { print "not a pair of figures: " $0; exit broken = 1 }
        { insert(base, $1); insert(ours, $2); insert(ratio, $2 / $1) }
        END {
            if (broken || !NR)
                exit 1
            printf "%-58s %9.4g %s against %9.4g  ratio %.3f (%.3f to %.3f)  target %s\n", title,
                at(ours, 0.5), unit, at(base, 0.5), at(ratio, 0.5), at(ratio, 0.25), at(ratio, 0.75), target
        }'
}

# in_pairs BASELINE MEASURED: run two commands in turn, each first in every other pair. Each
# prints a figure a line; this prints "LINE baseline measured".
in_pairs() {
    local pair first second
    for ((pair = 0; pair < PAIRS; pair++)); do
        if ((pair % 2)); then
            second=$($2) first=$($1)
        else
            first=$($1) second=$($2)
        fi
        paste -d ' ' <(echo "$first") <(echo "$second") | nl -w 1 -s ' '
    done
}

line() { sed -n "s/^$1 //p"; }

# One rank to a core.
bind_ranks() {
    if [[ $STACK == intel-* ]]; then
        export I_MPI_PIN=1 I_MPI_PIN_PROCESSOR_LIST=0,1
        unset I_MPI_THREAD_YIELD I_MPI_SPIN_COUNT
    elif [[ $STACK == *mpich* ]]; then
        LAUNCHER+=(-bind-to hwthread)
    else
        LAUNCHER=("${LAUNCHER[0]}" --allow-run-as-root --use-hwthread-cpus --bind-to hwthread)
    fi
}
