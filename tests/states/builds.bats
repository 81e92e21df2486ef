# Other builds of the libraries. No package offers them, so each is a stand-in: an altered copy.
# shellcheck disable=SC2030,SC2031,SC2034 # each test has its own variables, which the helpers read
load states

@test "a libmpi that binds its own calls leaves idup-overlap unmended" {
    use_fault idup_overlap debian-openmpi
    assert_mended
    alter libmpi.so.40 bind
    export LD_BIND_NOW=1
    assert_unmended -Bsymbolic-functions
}

@test "a libmpich that binds its own calls has external32 mended for packing and not for files" {
    use_fault external32_file debian-mpich
    assert_mended
    alter libmpich.so.12 bind
    export LD_BIND_NOW=1
    assert_equal "$(scanned outlook)" 'partly mended'
    run_fault MPIMEND_VERBOSE=on
    assert_failure
    assert_contains "$FIX is active, and mends a part of the fault: files in external32 stay wrong"
    assert_refused_by_require
    use_fault external32_struct debian-mpich
    run_fault
    assert_pass
}

@test "a libuct that binds its own calls never reaches us, and --require still sees it" {
    use_fault ucx_fetch_bitwise debian-mpich
    PROGRAM=$(build tests/loader/plain.c)
    assert_mended
    alter libuct.so.0 bind
    export LD_BIND_NOW=1
    assert_equal "$(scanned state)" unmended
    assert_refused_by_require
}

@test "a pre-release has the faults that its release fixed" {
    use_fault allgatherv_one_rank debian-mpich
    copy_library libmpich.so.12
    LC_ALL=C sed -i 's/4\.0\.2\x00/4.1a1\x00/g' altered/libmpich.so.12
    assert_mended
    assert_contains 'found MPICH 4.1a1'
    LC_ALL=C sed -i 's/4\.1a1\x00/4.1.0\x00/g' altered/libmpich.so.12
    assert_equal "$(scanned state)" ''
}

@test "a parameter that the library lacks, as a pre-release may, is reported and not set" {
    use_fault unsigned_minmax debian-mpich
    copy_library libmpich.so.12
    LC_ALL=C sed -i 's/ENABLE_YAKSA_REDUCTION\x00/ENABLE_OTHER_REDUCTION\x00/g' altered/libmpich.so.12
    assert_refused_by_require
    assert_contains 'the library has no MPIR_CVAR_ENABLE_YAKSA_REDUCTION'
}

@test "a site's ident string does not hide Open MPI's version" {
    for ident in site 9.9; do
        use_fault shmem_test_progress debian-oshmem
        alter libmpi.so.40 text ompi_version_string "$ident"
        alter libopen-pal.so.40 text opal_version_string "$ident"
        alter liboshmem.so.40 text oshmem_version_string "$ident"
        assert_mended
        assert_contains "found Open MPI's OpenSHMEM 4.1.4"
        use_fault unpack_out_of_order debian-openmpi
        assert_mended
        assert_equal "$(FIX=offset-minmax scanned state)" mended
    done
}

@test "in a debug build of Open MPI, the fixes that read its objects are unmended" {
    use_fault avx_sum_saturates debian-openmpi
    alter libopen-pal.so.40 debug opal_datatype_int4
    for FIX in avx-sum-saturates persistent-freed-handles reduce-lower-bound get-accumulate-result; do
        assert_unmended 'this is a debug build'
    done
    FIX=unpack-out-of-order
    assert_equal "$(scanned state)" unmended
    assert_refused_by_require
}

@test "--require fails on an MPI that we do not know, unless the fix is forced on and can act" {
    use_fault reduce_in_place debian-mpich
    for change in 's/MPICH Version:/OTHER Version:/g' 's/4\.0\.2\x00/9.0.2\x00/g'; do
        copy_library libmpich.so.12
        LC_ALL=C sed -i "$change" altered/libmpich.so.12
        assert_refused_by_require
        assert_contains 'mpimend does not know this library'
        run_fault "MPIMEND_REQUIRE=$FIX" "$TOGGLE=on"
        assert_pass
    done
}

@test "--require fails on an MPI whose ABI we do not know, and lets serial stubs run" {
    echo 'int MPI_Init(void *a, void *b) { return 0; }' >stubs.c
    echo 'int PMPI_Init(void *a, void *b) { return 0; }' | cat stubs.c - >old.c
    echo 'int PMPI_Get_library_version(char *a, int *b) { return 0; }' | cat old.c - >foreign.c
    for case in stubs:0 old:1 foreign:1; do
        cc -shared -fPIC -o "lib${case%:*}.so" "${case%:*}.c"
        cc -o app -x c - -x none "./lib${case%:*}.so" <<<'int MPI_Init(void *, void *); int main(void) { return MPI_Init(0, 0); }'
        run "$MPIMEND" run --require reduce-in-place ./app
        assert_status "${case#*:}"
    done
}
