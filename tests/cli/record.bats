# mpimend selftest --write, end to end. The unknown MPI is a stand-in: Debian's MPICH with another banner.
load ../states/states

stand_in() {
    copy_library libmpich.so.12
    sed -i 's/MPICH Version:/OTHER Version:/g' altered/libmpich.so.12
}

# The record is written once, for all tests.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    use_stack debian-mpich
    (cd "$ROOT" && BUILD=$BUILD PREFIX=$BATS_FILE_TMPDIR/tree scripts/install >/dev/null)
    stand_in
    write reduce-in-place ssend-init-not-sync >written 2>&1 || cat written >&2
}

write() {
    XDG_CONFIG_HOME=$PWD/config LD_PRELOAD=$YIELD tree/bin/mpimend selftest --write --launcher "${LAUNCHER[*]}" \
        --cc "$ROOT/tests/lib/cached-cc $BUILD/tests/$STACK/deep ${STACK_CFLAGS[*]} -Wl,--no-as-needed ${STACK_LIBS[*]}" \
        --cases 30 --ranks 2 --no-shrink "$@"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR"/{tree,altered} .
    export LD_LIBRARY_PATH=$PWD/altered XDG_CONFIG_HOME=$PWD/config
    # shellcheck disable=SC2034 # tests/lib reads it
    MPIMEND=$PWD/tree/bin/mpimend LIBRARY=$PWD/tree/lib/libmpimend.so
    RECORD=$(echo "$PWD"/tree/etc/mpimend-*.record)
    use_fault reduce_in_place debian-mpich
}

@test "the record has the fixes whose fault showed, and jobs, scan and config use it" {
    assert_equal "$(grep -v '^#\|^build' "$RECORD" | xargs)" \
        'format=1 library=an MPI of an unknown version fix=reduce-in-place end=yes'
    assert_mended
    assert_contains "whose faults are known from the record $RECORD"
    assert_lacks 'unsigned-minmax is active'
    run "$MPIMEND" scan "$PROGRAM"
    assert_contains "$(basename "$RECORD")"
    run "$MPIMEND" config
    assert_contains "# record: $RECORD, for an MPI"
    run_fault MPIMEND_FIX_REDUCE_IN_PLACE=off
    assert_failure
    run_fault MPIMEND_REQUIRE=unsigned-minmax
    assert_lacks PASS
}

@test "an upgrade does not inherit it, and a known MPI takes none" {
    echo >>altered/libmpich.so.12
    run_fault MPIMEND_VERBOSE=on
    assert_failure
    assert_contains 'which we do not know'
    rm altered/libmpich.so.12
    run write reduce-in-place
    assert_status 2
    assert_contains 'mpimend knows MPICH 4.0.2'
}

@test "a user's record works too, as an editor may save it" {
    mkdir -p config/mpimend
    { printf '\xef\xbb\xbf' && sed 's/$/\r/; s/=/ = /' "$RECORD"; } >"config/mpimend/$(basename "$RECORD")"
    rm "$RECORD"
    run_fault MPIMEND_VERBOSE=on
    assert_pass
    assert_contains "the record $PWD/config/mpimend/"
}

@test "a recorded job-wide fix still needs all ranks" {
    id=$("$MPIMEND" list --json | jq -r 'map(select(.scope == "job-wide" and (.affects | tostring | test("MPICH"))))[0].id')
    sed -i "s/^end=/fix=$id\n&/" "$RECORD"
    run mended 1 MPIMEND_VERBOSE=on "$(build tests/loader/plain.c)"
    assert_contains "$id is not active, and only warns"
}

@test "a damaged record gets one warning, and is ignored whole" {
    cp "$RECORD" whole
    while IFS='|' read -r change reason; do
        sed "$change" whole >"$RECORD"
        run mended 2 MPIMEND_VERBOSE=on "$(build tests/loader/plain.c)"
        assert_equal "$(grep -c "is ignored, because $reason" <<<"$output")" 1
        assert_lacks 'reduce-in-place is active'
    done <<'END'
/^end/d|it is cut off
s/format=1/format=2/|it has format 2
s/^end/fix=nonsense\n&/|fix=nonsense means nothing
s/^build=./build=x/|it was written for another build
s/^library=/library /|it has text that is not NAME=value
END
}

@test "nothing is written if the fixes harm a correct program" {
    # A stand-in for a harmful fix: with mpimend loaded and this toggle on, a commit crashes.
    cat >harm.c <<'END'
#include <dlfcn.h>
#include <stdlib.h>
int PMPI_Type_commit(void *);
int MPI_Type_commit(void *type)
{
    if (getenv("DEEP_SEED") && getenv("MPIMEND_FIX_REDUCE_IN_PLACE") && dlsym(RTLD_DEFAULT, "mpimend_version"))
        abort();
    return PMPI_Type_commit(type);
}
END
    cc -D_GNU_SOURCE -shared -fPIC -o harm.so harm.c
    rm "$RECORD"
    YIELD="$YIELD:$PWD/harm.so" run write --cases 4 reduce-in-place
    assert_status 1
    assert_contains 'no record was written, as the fixes harm'
    assert_equal "$(find . -name '*.record*')" ''
}
