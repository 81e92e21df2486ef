# Other architectures, under qemu-user, and the oldest glibc.
load site

# cross DEBIAN_ARCHITECTURE TRIPLE EMULATOR
cross() {
    local foreign
    foreign=$("$ROOT/scripts/cross-root" "$1")
    local made=$BUILD/cross/$1 libraries=$foreign/usr/lib/$2:$foreign/lib/$2
    local emulator=("$3" -L "/usr/$2" -E "LD_LIBRARY_PATH=$libraries")
    run make_here all test-unit BUILD="$made" CC="$2-gcc" AR="$2-ar" CFLAGS='-O1 -Werror' \
        CPPFLAGS="-isystem $foreign/usr/include -isystem $foreign/usr/include/$2" \
        LDFLAGS="-L$foreign/usr/lib/$2 -Wl,-rpath-link,$libraries" UNIT_RUNNER="${emulator[*]}"
    assert_status 0
    echo "# $1: ${lines[-1]}" >&3

    # The loader is silent where it has taken the preload, with every symbol bound.
    run "${emulator[@]}" -E "LD_PRELOAD=$made/libmpimend.so" -E LD_BIND_NOW=1 "$made/mpimend" list
    assert_output "$("$MPIMEND" list)"
    run "${emulator[@]}" "$made/mpimend" scan "$foreign/usr/lib/$2/libfabric.so.1"
    assert_contains 'libfabric 1.17.0'
}

@test "it builds for aarch64, and the unit tests pass there" {
    cross arm64 aarch64-linux-gnu qemu-aarch64
}

@test "it builds for ppc64le, and the unit tests pass there" {
    cross ppc64el powerpc64le-linux-gnu qemu-ppc64le
}

@test "built against glibc 2.17, the library mends a job under that glibc's own loader" {
    need_stack mpich-4.1.1
    sysroot=$("$ROOT/scripts/stack-prefix" sysroot_linux-64-2.17)/x86_64-conda-linux-gnu/sysroot
    # Debian's gcc would otherwise take the machine's own libc first.
    flags=("--sysroot=$sysroot" "-B$sysroot/usr/lib64" "-L$sysroot/usr/lib64"
        "-Wl,-rpath-link,$sysroot/lib64")
    make_here library BUILD="$BUILD/glibc-2.17" CFLAGS='-O1 -Werror' LDFLAGS="${flags[*]}" \
        CPPFLAGS="--sysroot=$sysroot -idirafter /usr/include"
    library=$BUILD/glibc-2.17/libmpimend.so
    newest=$(objdump -T "$library" | grep -Eo 'GLIBC_[0-9.]+' | sort -V | tail -n 1)
    printf '%s\n' "$newest" GLIBC_2.17 | sort -CV || fail "it needs $newest"

    program=$(build tests/faults/reduce/reduce_in_place.c "${flags[@]}")
    old=("$sysroot/lib64/ld-2.17.so" --library-path "$sysroot/lib64")
    # From 4.1 the launcher may miss a crash, and exit 0. So a shell on each rank reports it.
    run launch 2 sh -c '"$@"; exit' rank "${old[@]}" "$program"
    assert_contains 'Segmentation fault'
    run launch 2 "LD_PRELOAD=$library" LD_BIND_NOW=1 MPIMEND_CHECK=on "${old[@]}" "$program"
    assert_pass 'mended'
    assert_lacks mpimend
}
