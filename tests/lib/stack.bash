# Build and run programs on a real stack. For the tests, the benchmarks and the demo.
#
#   use_stack mpich-4.1.1
#   program=$(build tests/faults/reduce/reduce_in_place.c)
#   bare 2 "$program"
#   mended 2 MPIMEND_VERBOSE=on "$program"
#
# Stacks: debian-openmpi, debian-mpich, debian-oshmem, debian-libfabric; a name that
# scripts/stack-prefix takes; abi-mpich-VERSION for that MPICH's MPI-5 standard ABI.
# shellcheck shell=bash disable=SC2034 # the variables are for the files that source this one

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$(cd "$ROOT" && realpath -m "${BUILD:-build}")
LIBRARY=$BUILD/libmpimend.so
MPIMEND=$BUILD/mpimend
LIMIT=$BUILD/tests/limit
WITNESS=$BUILD/tests/witness
YIELD=$BUILD/tests/yield.so

unset "${!MPIMEND_@}"

# Everything stays on loopback, and no time goes on probing for hardware that is not there.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm_rsh_agent=false OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_mtl=^ofi,psm,psm2
export OMPI_MCA_btl=^openib,ofi,uct,usnic OMPI_MCA_odls_base_sigkill_timeout=0
export HWLOC_COMPONENTS=-gl,-opencl,-pci,-linuxio HWLOC_PLUGINS_PATH=/nonexistent
export FI_PROVIDER=tcp FI_TCP_IFACE=lo UCX_TLS=self,sm UCX_LOG_LEVEL=error UCX_HANDLE_ERRORS=none
export I_MPI_FABRICS=shm I_MPI_HYDRA_BOOTSTRAP=fork I_MPI_HYDRA_IFACE=lo I_MPI_PIN=0
export I_MPI_THREAD_YIELD=2 I_MPI_SPIN_COUNT=1 MVP_ENABLE_AFFINITY=0
# Under load, Open MPI 4's launcher can miss a rank's MPI_Finalize, and fail a job that has passed.
export OMPI_MCA_orte_allowed_exit_without_sync=1
ulimit -c 0

# Sets STACK, STACK_PREFIX (empty for Debian's), STACK_CFLAGS, STACK_LIBS, LAUNCHER and RANK_ENV.
use_stack() {
    STACK=$1 STACK_PREFIX='' STACK_CFLAGS=() STACK_LIBS=() LAUNCHER=() RANK_ENV=(env)
    local bin='' suffix=''
    unset I_MPI_ROOT FI_PROVIDER_PATH
    if [[ $STACK == debian-* ]]; then
        [[ $STACK == *mpich ]] && suffix=.mpich || suffix=.openmpi
    else
        STACK_PREFIX=$("$ROOT/scripts/stack-prefix" "${STACK#abi-}") || return
        bin=$STACK_PREFIX/bin/
        STACK_CFLAGS=(-isystem "$STACK_PREFIX/include")
        STACK_LIBS=("-L$STACK_PREFIX/lib" "-Wl,-rpath,$STACK_PREFIX/lib" '-Wl,--allow-shlib-undefined')
    fi

    case $STACK in
    debian-mpich) use_package mpich ;;
    debian-openmpi) use_package ompi-c ;;
    debian-oshmem) use_package ompi-c && STACK_LIBS+=(-loshmem) ;;
    *libfabric*) STACK_LIBS+=(-lfabric) ;;
    abi-*) STACK_CFLAGS+=(-DMPI_ABI) STACK_LIBS+=(-lmpi_abi) ;;
    oshmem-*) STACK_LIBS+=(-loshmem -lmpi) ;;
    intel-*) use_intel ;;
    *) STACK_LIBS+=(-lmpi) ;;
    esac

    case $STACK in
    *mpich* | mvapich-* | intel-*)
        LAUNCHER=("${bin}mpiexec$suffix" -iface lo -hosts 127.0.0.1)
        # This launcher drops unread output when a rank aborts, so the ranks write past it.
        # shellcheck disable=SC2016 # the rank's shell expands it
        RANK_ENV=(sh -c 'exec env "$@" >&7 2>&8 7>&- 8>&-' rank)
        ;;
    *openmpi* | *oshmem*)
        LAUNCHER=("${bin}mpiexec$suffix" --allow-run-as-root --oversubscribe --bind-to none)
        ;;
    esac
}

# Its package has no headers. Debian's MPICH has the same ABI.
use_intel() {
    read -ra STACK_CFLAGS < <(pkg-config --cflags-only-I mpich | sed 's/-I/-isystem /g')
    STACK_LIBS+=(-lmpi)
    export I_MPI_ROOT=$STACK_PREFIX FI_PROVIDER_PATH=$STACK_PREFIX/lib
}

use_package() {
    read -ra STACK_CFLAGS < <(pkg-config --cflags-only-I "$1" | sed 's/-I/-isystem /g')
    read -ra STACK_LIBS < <(pkg-config --libs-only-L "$1")
    [[ $1 == mpich ]] && STACK_LIBS+=(-lmpich) || STACK_LIBS+=(-lmpi)
}

# build SOURCE [FLAG...]: compile for the stack, unless that is done already, and print the path.
build() {
    local source=$1 flags program
    shift
    [[ $source == /* ]] || source=$ROOT/$source
    flags=$(cksum <<<"$source $*")
    program=$BUILD/tests/$STACK/${flags%% *}/$(basename "${source%.*}")
    if [[ ! -e $program || -n $(find "$(dirname "$source")" "$ROOT"/tests/faults/*.h -newer "$program" \( -name '*.[ch]' -o -name '*.def' \)) ]]; then
        mkdir -p "$(dirname "$program")"
        "${CC:-cc}" -O1 -g -pthread -I"$ROOT/tests/faults" "${STACK_CFLAGS[@]}" -o "$program.$BASHPID" "$source" "$@" \
            "${STACK_LIBS[@]}" -lm >&2 || return
        mv "$program.$BASHPID" "$program"
    fi
    echo "$program"
}

# The preload for one rank: the given libraries, and on MPICH the one that yields (not with SPIN=1).
preload() {
    local list=$*
    [[ $STACK == *@(mpich|mvapich)* && -z ${SPIN-} ]] && list+=" $YIELD"
    echo "LD_PRELOAD=$list"
}

# The launcher with the given line, for at most $SECONDS_ALLOWED.
start_job() {
    "$LIMIT" "${SECONDS_ALLOWED:-120}" "${LAUNCHER[@]}" "$@" 7>&1 8>&2
}

# launch RANKS [NAME=VALUE...] PROGRAM [ARGUMENT...]
launch() {
    local ranks=(-n "$1")
    shift
    ((${#LAUNCHER[@]})) || ranks=()
    start_job "${ranks[@]}" "${RANK_ENV[@]}" "$@"
}

bare() { launch "$1" "$(preload)" "${@:2}"; }
mended() { launch "$1" "$(preload "$LIBRARY")" "${@:2}"; }

# mixed RANKS BARE_RANK [NAME=VALUE...] PROGRAM...: every rank has the preload but that one.
mixed() {
    local rank contexts=()
    for ((rank = 0; rank < $1; rank++)); do
        ((rank)) && contexts+=(:)
        if ((rank == $2)); then
            contexts+=(-n 1 "${RANK_ENV[@]}" "$(preload)" "${@:3}")
        else
            contexts+=(-n 1 "${RANK_ENV[@]}" "$(preload "$LIBRARY")" "${@:3}")
        fi
    done
    start_job "${contexts[@]}"
}
