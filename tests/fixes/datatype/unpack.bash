# For the programs here, which call libopen-pal themselves.
# shellcheck shell=bash disable=SC2034 # FORCED is for the files that load this one

# shellcheck source=tests/lib/test.bash
source "$(dirname "${BASH_SOURCE[0]}")/../../lib/test.bash"

FORCED=MPIMEND_FIX_UNPACK_PARTIAL=on

# Fragments of a size that no element divides, over two links so that they overtake each other.
ODD_TCP=('OMPI_MCA_btl=self,tcp' OMPI_MCA_btl_tcp_links=2 OMPI_MCA_btl_tcp_max_send_size=1031
    OMPI_MCA_btl_tcp_eager_limit=515 OMPI_MCA_btl_tcp_rndv_eager_limit=515)
ODD_UCX=(OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any
    OMPI_MCA_opal_common_ucx_tls=any OMPI_MCA_opal_common_ucx_devices=any UCX_MM_SEG_SIZE=1031)

# program_on STACK NAME sets PROGRAM.
program_on() {
    need_stack "$1"
    PROGRAM=$(build "tests/fixes/datatype/$2.c" -lopen-pal)
}

# The log of a verbose run shows that the engine, and not the library, unpacked some fragments.
assert_engine_worked() {
    local fix=${FIX:-unpack-partial}
    [[ $output =~ $fix\ mended\ [1-9] ]] || fail "wanted calls mended by $fix"
}

# random_cuts STACK SEEDS THREADS [NAME=VALUE...]
random_cuts() {
    program_on "$1" cuts
    run mended 1 MPIMEND_VERBOSE=on "${@:4}" "$PROGRAM" 0 "$2" "$3"
    assert_pass mended
    assert_engine_worked
}

# exchange_over TCP|UCX STACK SEEDS [NAME=VALUE...]
exchange_over() {
    local transport=("${ODD_TCP[@]}")
    [[ $1 == UCX ]] && transport=("${ODD_UCX[@]}")
    program_on "$2" exchange
    run mended 2 MPIMEND_VERBOSE=on "${transport[@]}" "${@:4}" "$PROGRAM" 0 "$3"
    assert_pass mended
    assert_engine_worked
}
