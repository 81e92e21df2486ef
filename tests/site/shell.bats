# What a user meets at the prompt: module files, completion, help, the manual page and colour.
load site

setup_file() {
    make_here install PREFIX="$BATS_FILE_TMPDIR/first"
    mv "$BATS_FILE_TMPDIR/first" "$BATS_FILE_TMPDIR/tree"
    export TREE=$BATS_FILE_TMPDIR/tree PATH=$BATS_FILE_TMPDIR/tree/bin:$PATH
}

# assert_module_works INIT_SCRIPT
assert_module_works() {
    mkdir -p modules/mpimend
    ln -s "$TREE/share/mpimend/modulefile" "modules/mpimend/$VERSION"
    local shell=(env "HOME=$PWD" PATH=/usr/bin:/bin "LD_PRELOAD=$YIELD" bash -c)
    local load="source $1 && module use $PWD/modules && module load mpimend"

    run job "${shell[@]}" "$load"' && "$@"' -
    assert_pass 'with the module loaded'
    run job "${shell[@]}" "$load"' && module unload mpimend && "$@"' -
    assert_failure
    assert_lacks PASS

    run "${shell[@]}" "$load && command -v mpimend && man -w mpimend && printenv LD_PRELOAD &&
                       module unload mpimend && printenv LD_PRELOAD"
    assert_output "$TREE/bin/mpimend
$TREE/share/man/man1/mpimend.1
$YIELD:$TREE/lib/libmpimend.so
$YIELD"
}

@test "the module file works under Environment Modules" {
    assert_module_works /usr/share/modules/init/bash
}

@test "the module file works under Lmod" {
    lmod=$("$ROOT/scripts/stack-prefix" lmod) || unavailable 'Lmod comes from conda-forge'
    assert_module_works "$lmod/lmod/lmod/init/bash"
}

# offers LINE WORD...: what Tab offers at the end of the line, in any order.
offers() {
    # shellcheck disable=SC2016 # for the inner shell
    run --separate-stderr bash -c '
        source /usr/share/bash-completion/bash_completion
        source "$TREE/share/bash-completion/completions/mpimend"
        COMP_LINE=$1 COMP_POINT=${#1}
        read -ra COMP_WORDS <<<"${1//=/ = }"
        [[ $1 != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _mpimend mpimend
        printf "%s\n" "${COMPREPLY[@]}" | sort -u' - "$1"
    assert_output "$(printf '%s\n' "${@:2}" | sort)"
}

@test "bash completes commands, options, values, ids and the program to run" {
    mkdir container
    touch program
    offers 'mpimend s' scan selftest
    offers 'mpimend scan --' --all --help --json --root
    offers 'mpimend scan --root ' container
    offers 'mpimend scan pro' program
    offers 'mpimend list reduce-in' reduce-in-place
    offers 'mpimend selftest --l' --launcher
    offers 'mpimend selftest --deep --ca' --case --cases
    offers 'mpimend run --log' --log= --log-format=
    offers 'mpimend run --check=' off on collective
    offers 'mpimend run --fix-reduce-in' --fix-reduce-in-place=
    offers 'mpimend run --fix-reduce-in-place=o' on off
    offers 'mpimend run --require=reduce-in' reduce-in-place
    offers 'mpimend run --check=on mpiexec.mpic' mpiexec.mpich
}

@test "each command has --help, and the manual page has every command, option and variable" {
    assert_equal "$(mpimend --version)" "mpimend $VERSION"
    run --separate-stderr env -u MANPATH LC_ALL=C MANWIDTH=200 man --warnings mpimend
    assert_equal "${stderr-}" ''
    mapfile -t commands < <(mpimend --help | awk '/^  [a-z]/ { print $1 }')
    ((${#commands[@]} >= 7))
    for command in "${commands[@]}"; do
        help=$(mpimend "$command" --help)
        [[ $help == "usage: mpimend $command"* ]] || fail "no help for $command"
        assert_contains "mpimend $command"
        [[ $command == run ]] && continue # its options are the variables
        while read -r option; do
            assert_contains "$option"
        done < <(grep -Eo '^  --[a-z-]+' <<<"$help")
    done
    for variable in $(mpimend config | grep -Eo 'MPIMEND_[A-Z_]*[A-Z]'); do
        assert_contains "$variable"
    done
}

@test "colour is for a terminal only" {
    unset NO_COLOR
    for command in 'mpimend list' 'mpimend scan /bin/sh'; do
        run script -qec "$command" /dev/null </dev/null
        assert_contains $'\e[1m'
        run script -qec "$command | cat; NO_COLOR=1 $command" /dev/null </dev/null
        assert_status 0
        assert_lacks $'\e'
    done
}
