# Serial stubs, plug-ins that bring their own MPI, and libraries that we do not know.
load loader

stubs() {
    plain libstubs.so stubs.c -shared -fPIC
    STUBS=(-L. -lstubs "-Wl,-rpath,$PWD")
    plain serial.so stub_user.c -shared -fPIC "${STUBS[@]}"
    plain host host.c
}

real_plugin() {
    need_stack "$1"
    build tests/loader/plugin.c -O2 -shared -fPIC
}

@test "a program reaches its serial stubs, and verbose mode says so" {
    stubs
    plain serial stub_user.c "${STUBS[@]}"
    run env LD_PRELOAD="$LIBRARY" MPIMEND_FIX=on MPIMEND_CHECK=on MPIMEND_VERBOSE=on ./serial
    assert_pass
    assert_contains 'libstubs.so has MPI_Init, but is not a known MPI library; its calls are passed through'
}

@test "stubs that are linked before a real MPI are reached, with no hook on the way" {
    stubs
    need_stack debian-mpich
    plain serial stub_user.c -Wl,--no-as-needed "${STUBS[@]}" "${STACK_LIBS[@]}"
    run env LD_PRELOAD="$LIBRARY" MPIMEND_FIX=on MPIMEND_CHECK=on ./serial
    assert_pass
    assert_lacks misuse
}

@test "a plug-in with stubs and one with a real MPI each reach their own, in either order" {
    stubs
    for stack in debian-openmpi debian-mpich; do
        need_stack "$stack"
        real=$(real_plugin "$stack")
        serial=({work,tail}:./serial.so) parallel=({work,tail}:"$real")
        run mended 2 "${COUNTED[@]}" ./host "${serial[@]}" "${parallel[@]}" "${serial[@]}" "${parallel[@]}" "stop:$real"
        assert_reached '2 calls'
    done
    # Open MPI makes itself global, so bare too a plug-in that comes later is bound to it.
    run mended 2 "${COUNTED[@]}" ./host "${parallel[@]}" "${serial[@]}" "${parallel[@]}" "stop:$real"
    assert_reached '2 calls'
}

@test "a plug-in that holds its stubs inside reaches them" {
    plain host host.c
    plain serial.so stub_user.c "$ROOT/tests/loader/stubs.c" -shared -fPIC
    need_stack debian-mpich
    real=$(real_plugin debian-mpich)
    run mended 2 "${COUNTED[@]}" ./host "work:$real" work:./serial.so "stop:$real"
    assert_reached
}

@test "a second real MPI in one process is passed through" {
    plain host host.c
    first=$(real_plugin debian-mpich) second=$(real_plugin debian-openmpi)
    run "$LIMIT" 120 env LD_PRELOAD="$LIBRARY" MPIMEND_VERBOSE=on OMPI_MCA_ess_singleton_isolated=1 \
        ./host "work:$first" "work:$second" "tail:$second" "work:$first" "stop:$first" "work:$second" "stop:$second"
    assert_pass
    assert_contains 'is a second MPI in this process, and is passed through'
}

@test "dlclose really unloads, and what is loaded next is bound afresh" {
    stubs
    real=$(real_plugin mpich-3.4.3)
    round=(work:./serial.so close:./serial.so {work,tail,stop,close}:"$real")
    run "$LIMIT" 120 env LD_PRELOAD="$LIBRARY" MPIMEND_VERBOSE=on ./host "${round[@]}" "${round[@]}"
    assert_pass
    assert_equal "$(grep -c 'found MPICH 3.4.3' <<<"$output")" 2
}

@test "each of our names with nothing behind it returns an error, and keeps errno" {
    plain absent absent.c
    nm --dynamic --defined-only "$LIBRARY" | awk '$2 == "T" && $3 != "dlclose" { sub(/@.*/, "", $3); print $3 }' >names
    run env LD_PRELOAD="$LIBRARY" ./absent <names
    assert_output PASS
}

# A stand-in for a release or a vendor that we do not know: a real MPICH with its banner changed.
renamed() {
    need_stack mpich-4.1.1
    program=$(build tests/loader/plain.c)
    LC_ALL=C sed "$1" "$STACK_PREFIX/lib/libmpi.so.12" >libmpi.so.12
    search=LD_LIBRARY_PATH=$PWD:$STACK_PREFIX/lib
}

@test "an unknown version is passed through, unless a fix's own toggle forces it" {
    renamed 's/4\.1\.1\x00/9.1.1\x00/g'
    run mended 1 "$search" MPIMEND_VERBOSE=on MPIMEND_FIX=on "$program"
    assert_pass
    assert_contains 'found MPICH 9.1.1'
    assert_contains 'which we do not know: it is passed through'
    assert_lacks 'is active'
    run mended 2 "$search" "${COUNTED[@]}" "$program"
    assert_reached
}

@test "an unknown vendor is passed through" {
    renamed 's/MPICH Version:/Other Version:/g'
    run mended 1 "$search" MPIMEND_VERBOSE=on "$program"
    assert_pass
    assert_contains 'found Other Version'
    assert_lacks 'is active'
}

@test "an unknown ABI is passed through, whatever is forced" {
    renamed 's/MPIR_Dup_fn/MPIR_Dup_fm/g'
    run mended 1 "$search" "${COUNTED[@]}" MPIMEND_CHECK=on "$program"
    assert_pass
    assert_contains 'is not a known MPI library; its calls are passed through'
    assert_lacks 'is active'
}
