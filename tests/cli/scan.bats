# mpimend scan, on real libraries.
load ../lib/test

LIBDIR=/usr/lib/$(cc -print-multiarch)

scan_json() {
    run --separate-stderr "$MPIMEND" scan --json "$@"
}

query() {
    jq -r "$1" <<<"$output"
}

# fault ID FIELD
fault() {
    query ".[0].libraries[].faults[] | select(.id == \"$1\") | .$2"
}

mpi_title() {
    query '.[0].libraries[].title | select(test("^(MPICH|Open MPI) "))'
}

# link NAME STATEMENTS [FLAG...]: a program for the stack in use.
link() {
    printf '#include <mpi.h>\nint main(void) { MPI_Init(0, 0); %s }\n' "$2" >"$1.c"
    cc "${STACK_CFLAGS[@]}" -o "$1" "$1.c" "${@:3}"
}

reduce='MPI_Reduce(0, 0, 0, MPI_INT, MPI_SUM, 0, MPI_COMM_SELF);'

@test "scan names a fault with its harm, outlook and symptom, and runs nothing" {
    need_stack debian-mpich
    echo '#include <sys/stat.h>
          __attribute__((constructor)) void mark(void) { mkdir("ran", 0700); }' >mark.c
    cc -shared -fPIC -o mark.so mark.c
    link app "$reduce" -Wl,--no-as-needed ./mark.so "${STACK_LIBS[@]}"
    run "$MPIMEND" scan ./app
    assert_status 1
    assert_contains "MPICH 4.0.2 (ch4:ucx): $LIBDIR/libmpich.so"
    assert_contains 'UCX 1.13.1: '
    assert_lacks $'\e'
    grep -A1 -E ' reduce-in-place +crash +can be mended$' <<<"$output" | grep -q 'MPI_Reduce with MPI_IN_PLACE'
    [[ ! -e ran ]]
}

@test "scan gives the counts, the imported faults by harm, and then the advice, within the width" {
    need_stack debian-mpich
    link app "$reduce" "${STACK_LIBS[@]}"
    scan_json ./app
    all=$(query '[.[].libraries[].faults[]] | length')
    imported=$(query '[.[].libraries[].faults[] | select(.imported)] | length')
    crashes=$(query '[.[].libraries[].faults[] | select(.harm == "crash")] | length')
    run "$MPIMEND" scan ./app
    [[ ${lines[1]} == "  $all known faults: "*" $crashes crashes, "* ]] || fail 'wanted the counts'
    assert_equal "${lines[2]}" "  $imported of them concern calls that it imports."
    assert_equal "$(grep -oE '  (wrong result|crash|hang)  ' <<<"$output" | uniq | head -2 | xargs)" 'wrong result crash'
    assert_contains "--all shows $((all - imported)) more"
    assert_lacks isendrecv
    run "$MPIMEND" scan --all ./app
    assert_contains ' * reduce-in-place'
    assert_contains '   isendrecv '
    assert_contains 'external32-scalars: the fix is opt-in'
    for width in '' 60 120; do
        longest=$(COLUMNS=$width "$MPIMEND" scan --all ./app | wc -L)
        ((longest <= ${width:-80} && longest > ${width:-80} - 10)) || fail "$longest columns in ${width:-80}"
    done
}

@test "scan knows how many faults the newest release would have" {
    need_stack openmpi-5.0.11
    scan_json "$STACK_PREFIX/lib/libmpi.so"
    newest=$(query '[.[0].libraries[] | select(.title | startswith("Open MPI")) | .faults[]] | length')
    COLUMNS=200 run "$MPIMEND" scan "$LIBDIR/libmpi.so.40"
    assert_contains "Open MPI 5.0.11, the newest release that mpimend knows, would still have $newest faults"
}

@test "the line that scan advises mends the job, whatever the program is called" {
    need_stack debian-mpich
    cp "$(build tests/loader/plain.c)" "it's \$(a) program"
    run "$MPIMEND" scan "it's \$(a) program"
    line=$(grep -A1 'start the job like this' <<<"$output" | tail -1)
    [[ $line == '      mpimend run /usr/bin/mpiexec.mpich -n 4 '* ]] || fail 'wanted the line'
    PATH=$BUILD:$PATH HYDRA_IFACE=lo run "$LIMIT" 120 sh -c "$line"
    assert_pass
}

@test "scan says that it cannot see what a program loads later" {
    run -0 "$MPIMEND" scan /usr/bin/python3
    [[ $(tr -s ' \n' ' ' <<<"$output") == *'scan cannot see what is loaded later'* ]]
}

@test "scan reads from a file the title that the running library gives" {
    for stack in debian-mpich debian-openmpi mpich-3.4.3 mpich-4.1.1 abi-mpich-5.0.2 openmpi-5.0.11; do
        need_stack "$stack"
        link app 'MPI_Finalize();' "${STACK_LIBS[@]}"
        scan_json ./app
        title=$(mpi_title)
        [[ $title == *" "[345].[0-9]* ]] || fail "no version on $stack"
        run mended 1 MPIMEND_VERBOSE=on ./app
        assert_contains "$title"
    done
}

@test "scan follows the ends of a fault's range" {
    need_stack mpich-4.1.1
    scan_json "$STACK_PREFIX"
    assert_equal "$(fault reduce-in-place harm)" crash
    assert_equal "$(query '.[0].libraries | length')" 1 # its libfabric is hidden inside it
    for stack in mpich-4.1.2 mpich-4.0.3; do
        need_stack "$stack"
        scan_json "$STACK_PREFIX/lib/libmpi.so"
        assert_contains "MPICH ${stack#mpich-} "
        assert_equal "$(fault reduce-in-place harm)" ''
    done
}

@test "scan marks imports: the program's and its libraries', from C and Fortran, and no others" {
    need_stack debian-mpich
    need_command mpif90.mpich
    link direct "${reduce/Reduce/Reduce_c}" "${STACK_LIBS[@]}"
    link libsolver.so "$reduce" -shared -fPIC "${STACK_LIBS[@]}"
    link indirect '' -Wl,--no-as-needed ./libsolver.so "${STACK_LIBS[@]}"
    link idle '' -Wl,--no-as-needed -lmpichfort "${STACK_LIBS[@]}"
    for module in mpi mpi_f08; do
        echo "use $module; integer a, b, e
              call MPI_Reduce(a, b, 1, MPI_INTEGER, MPI_SUM, 0, MPI_COMM_SELF, e); end" >f.f90
        mpif90.mpich -o "$module" f.f90
    done
    for case in direct:true indirect:true mpi:true mpi_f08:true idle:false; do
        scan_json "./${case%:*}"
        assert_equal "${case%:*}:$(fault reduce-in-place imported)" "$case"
    done
}

@test "scan takes a typed OpenSHMEM call for its generic, and follows Open MPI's components" {
    need_stack debian-oshmem
    echo '#include <shmem.h>
          int main(void) { static unsigned word; return shmem_uint_test(&word, 0, 0); }' >app.c
    cc "${STACK_CFLAGS[@]}" -o app app.c "${STACK_LIBS[@]}"
    scan_json ./app
    assert_equal "$(fault shmem-test-progress imported)" true
    assert_equal "$(fault shmem-lock-release imported)" false
    assert_equal "$(query '.[0].libraries[] | select(.title == "libfabric 1.17.0") | .optional')" true
    assert_equal "$(fault ucx-fetch-bitwise certain)" false
}

@test "scan's outlook follows the settings" {
    MPIMEND_FIX_REDUCE_IN_PLACE=off scan_json "$LIBDIR/libmpich.so.12"
    assert_equal "$(fault reduce-in-place outlook)" 'turned off'
    MPIMEND_FIX=off MPIMEND_FIX_REDUCE_IN_PLACE=auto scan_json "$LIBDIR/libmpich.so.12"
    assert_equal "$(fault reduce-in-place outlook)" mended
}

@test "scan searches in the loader's order" {
    need_stack mpich-4.1.2
    other=$STACK_PREFIX/lib
    need_stack mpich-4.1.1
    mkdir -p tree/bin
    ln -s "$STACK_PREFIX/lib" tree/lib
    for tags in enable:4.1.2 disable:4.1.1; do
        # shellcheck disable=SC2016 # the loader expands it
        link tree/bin/app '' "-L$STACK_PREFIX/lib" -lmpi '-Wl,-rpath,$ORIGIN/../lib' \
            "-Wl,--${tags%:*}-new-dtags"
        ln -sf tree/bin/app app
        scan_json ./app
        assert_equal "$(mpi_title)" 'MPICH 4.1.1 (ch4:ofi)'
        LD_LIBRARY_PATH=/nowhere:$other scan_json ./app
        assert_equal "$(mpi_title)" "MPICH ${tags#*:} (ch4:ofi)"
        loaded=$(LD_LIBRARY_PATH=$other ldd tree/bin/app | awk '/libmpi\./ { print $3 }')
        assert_equal "$(query '.[0].libraries[0].path')" "$(realpath "$loaded")"
    done
}

@test "scan --root stays inside the tree, and reads its cache in either format" {
    need_stack debian-mpich
    link app '' "${STACK_LIBS[@]}"
    need_stack mpich-4.0.3
    mkdir -p root/{bin,etc,opt/mpi,store}
    mv app root/store/app
    ln -s /../../store/app root/bin/app

    scan_json --root root /bin/app
    assert_status 3
    assert_contains 'libmpich.so.12 is needed'

    cp "$LIBDIR/libmpich.so.12" root/opt/mpi/
    cp "$STACK_PREFIX/lib/libmpi.so.12" root/store/
    for format in new compat; do
        /sbin/ldconfig -X -c "$format" -r root /opt/mpi
        PATH=/bin:$PATH scan_json --root root app
        assert_status 1
        assert_equal "$(query '[.[0].libraries[].path] | join(" ")')" /opt/mpi/libmpich.so.12
    done

    scan_json --root root
    assert_equal "$(mpi_title | paste -sd ,)" 'MPICH 4.0.2 (ch4:ucx),MPICH 4.0.3 (ch3:nemesis)'

    ln -s loop root/loop
    run "$MPIMEND" scan --root root /loop
    assert_status 2
    assert_contains 'Too many levels of symbolic links'
}

@test "scan warns of a static MPI, stripped too, and of a set-id file" {
    need_stack debian-mpich
    link static '' -l:libmpich.a -lucp -lucs -l:libhwloc.so.15 -lm
    strip -o stripped static
    for program in static stripped; do
        run "$MPIMEND" scan "./$program"
        assert_status 3
        assert_contains 'warning: MPI is linked in statically'
    done
    link app "$reduce" "${STACK_LIBS[@]}"
    for mode in 4700 2710; do
        chmod "$mode" app
        scan_json ./app
        assert_contains 'the loader ignores LD_PRELOAD'
        assert_equal "$(fault reduce-in-place outlook)" unreachable
    done
}

@test "scan exits 0 where nothing is affected, and 3 on an MPI that it does not know" {
    mkdir empty
    run "$MPIMEND" scan /bin/sh "$MPIMEND" "$LIBRARY"
    assert_status 0
    assert_lacks warning
    run "$MPIMEND" scan --root empty
    assert_status 0

    # A stand-in for a descendant of MPICH: the same library under another banner.
    LC_ALL=C sed 's/MPICH Version:/OTHER Version:/g' "$LIBDIR/libmpich.so.12" >libother.so
    run "$MPIMEND" scan ./libother.so
    assert_status 3
    assert_contains 'is not a release that mpimend knows'
}

@test "scan names the cause of each file that it cannot read, and goes on to the next" {
    mkdir folder
    mkfifo pipe
    touch empty
    echo '#!/bin/sh' >script
    echo words >text
    head -c 20 /bin/sh >stump
    head -c -100 /bin/sh >short
    cp /bin/sh foreign
    printf '\x15\x00' | dd of=foreign bs=1 seek=18 conv=notrunc status=none
    cc -c -x c -o object /dev/null
    while IFS=: read -r file cause; do
        run "$MPIMEND" scan "./$file" "$LIBDIR/libmpich.so.12"
        assert_status 2
        [[ ${lines[0]} == "mpimend: cannot scan ./$file: "*"$cause"* ]] || fail "wanted: $cause"
        assert_contains reduce-in-place
    done <<'CASES'
missing:No such file
folder:is a folder
pipe:not a regular file
empty:is empty
script:is a script
text:not an ELF
stump:cut off
short:cut off
foreign:another architecture, ppc64le
object:an object file
CASES
    for arguments in '' --jsno --root '--root text'; do
        # shellcheck disable=SC2086 # several words, or none
        run "$MPIMEND" scan $arguments
        assert_status 2
        assert_contains "${arguments##* }"
    done
}

@test "scan --json keeps an odd path as text" {
    cp /bin/sh $'a "b"\\\n' && cp /bin/sh $'caf\xe9'
    scan_json $'a "b"\\\n' $'caf\xe9' missing
    assert_status 2
    assert_equal "$(query '[.[] | [.target, .error]] | tojson')" \
        '[["a \"b\"\\\n",null],["caf?",null],["missing","No such file or directory"]]'
}
