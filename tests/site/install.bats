# make install and make uninstall.
load site

@test "an installed tree works after it is moved, with its site file" {
    (umask 077 && make_here install PREFIX=/opt/mpimend DESTDIR="$PWD/a stage")
    assert_equal "$(find 'a stage' ! -perm -o=r -o -type d ! -perm -o=x)" ''
    mv 'a stage/opt/mpimend' moved
    assert_tree_works "$PWD/moved"

    echo MPIMEND_FIX=off >>moved/etc/mpimend.conf
    run job moved/bin/mpimend run
    assert_failure
}

@test "uninstall takes away every file but a changed site file and other people's" {
    mkdir -p usr/bin && touch usr/bin/other
    make_here install PREFIX=/usr/ DESTDIR="$PWD"
    [[ -f etc/mpimend.conf ]]
    make_here uninstall PREFIX=/usr DESTDIR="$PWD"
    assert_equal "$(find . ! -type d -o -name '*mpimend*')" ./usr/bin/other

    make_here install PREFIX="$PWD/tree"
    echo MPIMEND_LOG=syslog >tree/etc/mpimend.conf
    make_here install PREFIX="$PWD/tree"
    run make_here uninstall PREFIX="$PWD/tree"
    assert_contains "kept your $PWD/tree/etc/mpimend.conf"
    assert_equal "$(find tree ! -type d -exec cat {} +)" MPIMEND_LOG=syslog
}

@test "install takes a home folder's ~, and names a prefix that will not do" {
    HOME=$PWD make_here install 'PREFIX=~/.local'
    [[ -x .local/bin/mpimend ]]
    touch file
    while IFS='|' read -r target prefix cause; do
        run make_here "$target" PREFIX="$prefix"
        assert_failure
        assert_contains "$cause"
    done <<CASES
install|relative|must be an absolute path
install|$PWD/a b|a space or a colon
install|$PWD/file|cannot write in $PWD/file
uninstall|$PWD/elsewhere|nothing is installed
CASES
}

@test "an upgrade leaves a running job alive and mended, where cp crashes it" {
    need_stack debian-mpich
    program=$(build tests/site/paused_reduce.c)
    mkdir next
    cp "$MPIMEND" next/
    strip -o next/libmpimend.so "$LIBRARY"

    # across_a_job COMMAND...
    across_a_job() {
        rm -rf tree started go
        make_here install PREFIX="$PWD/tree"
        launch 2 "$(preload "$PWD/tree/lib/libmpimend.so")" "$program" >log 2>&1 3>&- &
        until [[ -e started ]] || ! kill -0 $!; do sleep 0.1; done
        "$@"
        touch go
        status=0
        wait $! || status=$?
        output=$(<log)
    }
    across_a_job env -C "$ROOT" BUILD="$PWD/next" PREFIX="$PWD/tree" scripts/install
    assert_pass 'across an upgrade'
    cmp next/libmpimend.so tree/lib/libmpimend.so
    cmp "$LIBRARY" tree/lib/mpimend-retired/*

    across_a_job cp next/libmpimend.so tree/lib/
    assert_failure
}

@test "a build without headers names each package that it lacks, all at once" {
    run make_here -j1 BUILD="$PWD/build" CPPFLAGS=-nostdinc
    assert_failure
    for package in libfabric-dev libdw-dev uthash-dev libjansson-dev libelf-dev; do
        assert_contains "install $package"
    done
    run make_here library BUILD="$PWD/build" CC=no-such-cc
    assert_contains 'needs a C compiler, and no-such-cc is not on the PATH'
}
