# ASan, UBSan, TSan and valgrind find nothing in our code, while it mends and checks.
# The libraries have reports of their own; ours are those whose first frame outside the tool is ours.
load ../lib/fault

EVERYTHING=(MPIMEND_ALL_RANKS=on MPIMEND_CHECK=on MPIMEND_VERBOSE=on UCX_MEM_EVENTS=no)

instrumented() {
    make -C "$ROOT" -j"$(nproc)" library BUILD="$BUILD/$1" CFLAGS="-O1 -g -fsanitize=$2" >/dev/null
    RUNTIME=$(cc -print-file-name="lib$1.so") LIBRARY=$BUILD/$1/libmpimend.so
}

# Each reproducer on the first stack that has its fault.
each_fault() {
    local file stack
    for file in "$ROOT"/tests/faults/*/*.c; do
        read_fault "$(basename "$file" .c)"
        read -r stack _ <<<"$(head_of 'fails on')"
        [[ $stack && $SCOPE != unmended ]] || continue
        need_stack "$stack"
        PROGRAM=$(build "$SOURCE" "${LINKS[@]}")
        "$@"
    done
}

# OpenSHMEM's heap would lie in AddressSanitizer's shadow, at its usual address.
under_address_sanitizer() {
    run launch "$RANKS" "$(preload "$RUNTIME" "$LIBRARY")" "${ENVIRONMENT[@]}" "${EVERYTHING[@]}" "$TOGGLE=on" \
        OMPI_MCA_sshmem_base_start_address=0x200000000000 \
        ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:replace_intrin=0 "$PROGRAM"
    assert_lacks 'runtime error'
    assert_pass "from $SOURCE"
}

@test "AddressSanitizer and UndefinedBehaviorSanitizer, on every reproducer" {
    instrumented asan address,undefined
    each_fault under_address_sanitizer
}

@test "ThreadSanitizer, on threads that race on the first call" {
    instrumented tsan thread
    for stack in debian-openmpi debian-mpich; do
        need_stack "$stack"
        run launch 2 "$(preload "$LIBRARY")" "${EVERYTHING[@]}" MPIMEND_FIX=on TSAN_OPTIONS=exitcode=0:ignore_noninstrumented_modules=1 \
            setarch -R "$(build tests/loader/hazards.c -fsanitize=thread)" threads
        assert_pass
        assert_equal "$(grep -E '^ +#0 .*libmpimend' <<<"$output")" ''
    done
}

@test "valgrind, on a job that binds, mends, checks and logs" {
    for stack in debian-openmpi debian-mpich; do
        need_stack "$stack"
        SECONDS_ALLOWED=900 run mended 2 "${EVERYTHING[@]}" MPIMEND_FIX=on valgrind -q --leak-check=full \
            --show-leak-kinds=definite --fullpath-after= --log-file=report.%p "$(build tests/faults/reduce/reduce_in_place_types.c)"
        assert_pass
        run awk -v ours="($ROOT/" '/ at 0x/ { first = 1 } first && /(at|by) 0x/ && !/vg_|vgpreload|libc\.so|\/(string|sysdeps|stdio-common|libio)\// {
            if (index($0, ours) && !/tests\//) print; first = 0 }' report.*
        assert_output ''
    done
}
