# Fixes and checks on a stand-in for a GPU's memory, which ends the process if our code touches it.
load ../lib/test

# on_device STACK PARTS FIXES [NAME=VALUE...]: those fixes must act.
on_device() {
    need_stack "$1"
    [[ $(uname -m) == x86_64 ]] || skip 'the stand-in needs x86-64'
    # shellcheck disable=SC2086 # a list of words
    run mended 3 UCX_TLS=self,posix MPIMEND_ALL_RANKS=on MPIMEND_CHECK=collective MPIMEND_VERBOSE=on "${@:4}" \
        "$(build tests/harm/device_calls.c)" $2
    assert_pass
    assert_lacks misuse
    for id in $3; do
        assert_contains "$id mended "
    done
}

@test "stand-in device memory: MPICH's reductions, with rank 0 alone on its node" {
    on_device debian-mpich reduce 'reduce-in-place reduce-lone-root' MPIR_CVAR_NUM_CLIQUES=2 MPIR_CVAR_CLIQUES_BY_BLOCK=0
}

@test "stand-in device memory: MPICH's other calls" {
    on_device debian-mpich 'collectives point-to-point one-sided file scatter' 'ineighbor-periodic gather-init-stale
        scatter-init-restart allgatherv-one-rank ialltoallw-in-place isendrecv-derived-type pack-bottom rget-noncontig
        read-all-past-end reduce-scatter-padded sendrecv-replace-split' MPIMEND_FIX_SENDRECV_REPLACE_SPLIT=on
}

# The unpack engine goes by the convertor's own mark of device memory, which the stand-in cannot set.
@test "stand-in device memory: Open MPI, with every fix forced on" {
    on_device debian-openmpi 'reduce collectives point-to-point file' 'reduce-in-place reduce-lower-bound ineighbor-periodic
        read-all-past-end' MPIMEND_FIX=on MPIMEND_FIX_UNPACK_PARTIAL=off OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_fcoll=vulcan
}

@test "stand-in device memory: Open MPI's collectives with mixed datatypes" {
    on_device debian-openmpi mixed 'alltoall-mixed-types allgatherv-mixed-types bcast-mixed-types nbc-in-place-empty
        gather-columns' \
        OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_alltoall_algorithm=3 OMPI_MCA_btl_vader_single_copy_mechanism=none
}

@test "the stand-in catches a copy by our code" {
    need_stack debian-mpich
    [[ $(uname -m) == x86_64 ]] || skip 'the stand-in needs x86-64'
    cat >copy.c <<'END'
#include <string.h>
int PMPI_Reduce(const void *, void *, int, int, int, int, int);
int MPI_Reduce(const void *from, void *to, int count, int type, int op, int root, int comm)
{
    memcpy(to, from, count);
    return PMPI_Reduce(from, to, count, type, op, root, comm);
}
END
    cc -shared -fPIC -o not-mpimend.so copy.c
    run launch 3 "$(preload "$PWD/not-mpimend.so")" "$(build tests/harm/device_calls.c)" reduce
    assert_contains 'FAIL mpimend touched device memory'
}

@test "an MPICH that serves a GPU keeps yaksa, and says where unsigned-minmax cannot act" {
    need_stack debian-mpich
    [[ $(uname -m) == x86_64 ]] || skip 'the stand-in needs x86-64'
    run mended 2 "$(build tests/harm/yaksa_for_gpus.c)"
    assert_pass
    assert_equal "$(grep -c 'unsigned-minmax.*needs yaksa for data on a GPU' <<<"$output")" 2
}
