# Ranks on a second host: two network namespaces of this file's own, joined by one link.
load loader

setup_file() {
    export HERE=mend$$a THERE=mend$$b
    ip netns add "$HERE" 2>/dev/null || return 0
    ip netns add "$THERE"
    ip link add link0 netns "$HERE" type veth peer name link0 netns "$THERE"
    local host number=1
    for host in "$HERE" "$THERE"; do
        ip -n "$host" address add "10.231.0.$((number++))/24" dev link0
        ip -n "$host" link set link0 up
        ip -n "$host" link set lo up
    done
    for _ in {1..100}; do
        [[ $(ip -n "$HERE" link show link0) == *'state UP'* && $(ip -n "$THERE" link show link0) == *'state UP'* ]] && break
        sleep 0.1
    done
    printf '127.0.0.1 localhost\n10.231.0.1 %s\n10.231.0.2 %s\n' "$HERE" "$THERE" >"$BATS_FILE_TMPDIR/hosts"
}

teardown_file() {
    ip netns delete "$HERE" 2>/dev/null || return 0
    ip netns delete "$THERE"
}

# Sets LINE to a launcher that puts rank 0 here and rank 1, the root, there.
two_hosts() {
    [[ -e $BATS_FILE_TMPDIR/hosts ]] || unavailable "network namespaces need root"
    need_stack "$1"
    local shell=$ROOT/tests/loader/remote-shell
    unset OMPI_MCA_plm_rsh_agent OMPI_MCA_oob_tcp_if_include OMPI_MCA_btl_tcp_if_include
    if [[ $1 == *mpich ]]; then
        # Only the launcher uses the link. Over UCX's TCP, MPICH may hang in MPI_Finalize, bare too.
        LINE=("${LAUNCHER[0]}" -iface link0 -launcher ssh -launcher-exec "$shell" -hosts "$HERE,$THERE")
    else
        LINE=("${LAUNCHER[@]}" --mca plm_rsh_agent "$shell" --host "$HERE,$THERE")
    fi
    PROGRAM=$(build tests/loader/plain.c)
    plain users.so stubs.c -shared -fPIC -DMPI_Init=a -DMPI_Barrier=b -DMPI_Reduce=c
    # shellcheck disable=SC2016 # the rank expands these
    printf '#!/bin/sh\necho "on $(hostname): $LD_PRELOAD $OWN $MPIMEND_ALL_RANKS."\nexec %s\n' "$PROGRAM" >rank
    chmod +x rank
}

here() {
    # shellcheck disable=SC2016 # the inner shell expands these
    "$LIMIT" 120 ip netns exec "$HERE" unshare --uts --mount \
        sh -c 'hostname "$HERE" && mount --bind "$0" /etc/hosts && exec "$@"' "$BATS_FILE_TMPDIR/hosts" "$@" </dev/null
}

RUN=("$MPIMEND" run --verbose --fix-reduce-in-place=on)

before_and_after() {
    two_hosts "$1"
    run here "${RUN[@]}" "${LINE[@]}" -n 2 ./rank
    assert_reached
    assert_contains "on $THERE: $LIBRARY  on."
    run here "${LINE[@]}" -n 2 "${RUN[@]}" ./rank
    assert_reached
    assert_contains "on $THERE: $LIBRARY  ."
}

beside_the_users() {
    run here "${RUN[@]}" "${LINE[@]}" "$@" -n 1 ./rank : "${AGAIN[@]}" -n 1 ./rank
    assert_reached
    assert_contains "on $THERE: $PWD/users.so:$LIBRARY mine on."
}

@test "mpimend run before and after MPICH's launcher" { before_and_after debian-mpich; }
@test "mpimend run before and after Open MPI 4's launcher" { before_and_after debian-openmpi; }
@test "mpimend run before and after Open MPI 5's launcher" { before_and_after openmpi-5.0.11; }

@test "beside the user's -genv options, even with -genvnone" {
    two_hosts debian-mpich
    beside_the_users -genvnone -genv LD_PRELOAD "$PWD/users.so" -genv OWN=mine -genv UCX_TLS self,sm
}

@test "beside the user's -x options" {
    two_hosts debian-openmpi
    AGAIN=(-x "LD_PRELOAD=$PWD/users.so" -x OWN=mine)
    beside_the_users "${AGAIN[@]}"
}

@test "beside the user's mca_base_env_list" {
    two_hosts debian-openmpi
    beside_the_users --mca mca_base_env_list "LD_PRELOAD=$PWD/users.so;OWN=mine"
}

@test "on a line that it cannot follow, the preload is exported and nothing is promised" {
    two_hosts debian-openmpi
    run here "${RUN[@]}" "${LINE[@]}" --path "$PWD" -n 1 rank : -n 1 ./rank
    assert_reached
    assert_contains 'because of --path, cannot tell which programs'
    assert_contains "on $THERE: $LIBRARY  ."
    run -125 here "${RUN[@]}" --require reduce-in-place "${LINE[@]}" --app contexts
}

@test "reduce-lower-bound covers coll/han, which needs two ranks on each of two hosts" {
    two_hosts openmpi-5.0.11
    run here "$MPIMEND" run "${LINE[@]/%$HERE,$THERE/$HERE:2,$THERE:2}" -n 4 \
        "$(build tests/faults/reduce/shm_reduce_lower_bound.c)"
    assert_pass mended
}

# across_hosts FIX: its reproducer needs that fix, however the six ranks are placed.
across_hosts() {
    two_hosts openmpi-5.0.11
    local program placement job=("${LINE[@]/%$HERE,$THERE/$HERE:3,$THERE:3}" -n 6)
    program=$(build "tests/faults/collective/${1//-/_}.c")
    for placement in slot node; do
        run here "$MPIMEND" run "${job[@]}" --map-by "$placement" "$program"
        assert_pass "mended, by $placement"
    done
    run here "$MPIMEND" run "--fix-$1=off" "${job[@]}" "$program"
    assert_contains 'FAIL rank'
}

@test "han-mixed-types mends the gathers of coll/han" { across_hosts han-mixed-types; }
@test "gather-columns covers coll/han" { across_hosts gather-columns; }
