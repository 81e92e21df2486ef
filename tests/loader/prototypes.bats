# The prototypes in wrappers/, against the real mpi.h and shmem.h of each ABI.
load loader

# Lines of a function's name and our typedef of it. Open MPI's inner functions are in no header.
our_prototypes() {
    sed -En 's/struct (mpi_[a-z]+)_cell/\1/g; s/ delete\b//; s/^typedef .*fn_([A-Za-z0-9_]+)\(.*/\1 &/p' \
        "$BUILD"/generated/functions/{mpi,shmem}.h | sed -E 's/^X_/MPIX_/; t; s/^[A-Z]/MPI_&/' | grep -Ev '^(ompi|mca|fortran)_'
}

compile() {
    g++ -std=c++17 -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -w -I. "${STACK_CFLAGS[@]}" "$@" "$ROOT/tests/loader/prototypes.cpp"
}

# Writes ours.h for the functions that the stack declares, and adds their names to the file `checked`.
choose() {
    : >ours.h
    compile -E -P "$@" | grep -oE '\b\w+ *\(' | tr -d ' (' >declared
    our_prototypes | awk 'NR == FNR { has[$1]; next } $1 in has { print $1 >>"checked"; name = $1; $1 = ""
        match($0, /fn_[A-Za-z0-9_]+/); print $0 " SAME(" name ", " substr($0, RSTART, RLENGTH) ")" }' declared - >ours.h
}

@test "every prototype matches the headers of each ABI that has the function" {
    for stack in debian-mpich mpich-3.4.3 mpich-5.0.2 abi-mpich-5.0.2 debian-oshmem oshmem-5.0.11; do
        need_stack "$stack"
        flags=()
        [[ $stack == *oshmem* ]] && flags=(-DWITH_SHMEM)
        choose "${flags[@]}"
        run compile -fsyntax-only "${flags[@]}"
        [[ $status == 0 ]] || fail "on $stack"
    done
    assert_equal "$(our_prototypes | cut -d ' ' -f 1 | grep -vxFf checked | xargs)" ''
}

@test "a prototype with a wrong parameter does not pass" {
    need_stack debian-mpich
    choose
    sed -i '/fn_Reduce(/s/int root/mpi_count root/' ours.h
    run compile -fsyntax-only
    assert_contains 'static assertion failed: MPI_Reduce'
}
