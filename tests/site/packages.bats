# The ways to get mpimend. The tarball and the clone are of the last commit.
load site

need_checkout() {
    [[ -e $ROOT/.git ]] || unavailable 'this tree is not a git checkout'
}

teardown() {
    [[ -z ${USERS_HOME-} ]] || rm -rf "$USERS_HOME"
}

@test "the Debian package installs, mends a job, keeps the site file, and purges" {
    package=$(make_here deb)
    assert_equal "$(dpkg-deb --field "$package" Version)" "$VERSION"
    run dpkg-deb --field "$package" Depends
    assert_contains libelf1
    assert_lacks mpi

    mkdir -p root/var/lib/dpkg
    # The new root lacks libc, which the programs take from this machine.
    dpkg=(env "PATH=$PATH:/usr/sbin" dpkg --root "$PWD/root" --log /dev/null
        '--force-depends,not-root')
    "${dpkg[@]}" --install "$package"
    assert_tree_works "$PWD/root/usr"

    echo MPIMEND_LOG=syslog >root/etc/mpimend.conf
    "${dpkg[@]}" --install "$package"
    assert_equal "$(<root/etc/mpimend.conf)" MPIMEND_LOG=syslog
    "${dpkg[@]}" --purge mpimend
    assert_equal "$(find root -name '*mpimend*')" ''
}

@test "from the tarball, a user with no root builds, installs, scans and proves" {
    need_checkout
    need_stack debian-mpich
    make_here dist
    USERS_HOME=$(mktemp -d)
    cd "$USERS_HOME"
    tar xf "$BUILD/mpimend-$VERSION.tar.gz"
    user=(env -u BUILD "HOME=$PWD" PATH=/usr/bin:/bin)
    if ((EUID == 0)); then
        chown -R nobody .
        user+=(setpriv --reuid nobody --regid nogroup --clear-groups)
    fi
    "${user[@]}" make -s -j"$(nproc)" -C "mpimend-$VERSION" install PREFIX="$PWD/.local"
    rm -r "mpimend-$VERSION"

    run "${user[@]}" .local/bin/mpimend scan "$(cc -print-file-name=libmpich.so)"
    assert_status 1
    run "${user[@]}" .local/bin/mpimend selftest --cc mpicc.mpich --launcher "${LAUNCHER[*]}" \
        reduce-in-place
    assert_contains ' 1 mended,'
    assert_tree_works "$PWD/.local"
}

@test "from a git URL, it builds, installs and mends a job" {
    need_checkout
    git clone -q "file://$ROOT" clone
    env -u BUILD make -s -j"$(nproc)" -C clone install PREFIX="$PWD/tree" CFLAGS=-O0
    rm -rf clone
    assert_tree_works "$PWD/tree"
}

@test "the Spack recipe is Python, and names the tarball with its version and checksum" {
    need_checkout
    { read -r tarball && read -r repository; } < <(make_here dist RELEASE_URL='https://example.org/a&b/')
    run python3 - "$repository/packages/mpimend/package.py" <<'PYTHON'
import ast, sys
for node in ast.walk(ast.parse(open(sys.argv[1]).read())):
    if isinstance(node, (ast.Assign, ast.Call)):
        print(ast.unparse(node))
PYTHON
    assert_contains "url = 'https://example.org/a&b/mpimend-$VERSION.tar.gz'"
    assert_contains "version('$VERSION', sha256='$(sha256sum "$tarball" | cut -c -64)')"
}
