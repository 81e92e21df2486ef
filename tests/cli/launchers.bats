# The vendors' launchers.
load ../lib/test

# Each option of a help text, and whether it takes a name and a value.
options_in() {
    sed -En 's/^ {2,4}(-[a-z][^ ]*)( \{name\} \{value\})?.*/\1\2/p' | tr / '\n' | grep -vx -- -info
}

@test "every option in the help of Intel's and MVAPICH's launchers is known" {
    for stack in intel-2021.17.0 mvapich-4.1; do
        prefix=$("$ROOT/scripts/stack-prefix" "$stack") || unavailable "$stack is not installed"
        # The real launcher's neighbours, and a stand-in that prints its line.
        rm -rf bin && mkdir bin
        ln -s "$prefix"/bin/hydra_* bin/
        printf '#!/bin/sh\necho "$@"\n' >bin/mpiexec.hydra && chmod +x bin/mpiexec.hydra
        mapfile -t options < <("$prefix/bin/mpiexec.hydra" -help 2>&1 | options_in)
        ((${#options[@]} > 30))
        for option in "${options[@]}"; do
            run "$MPIMEND" run bin/mpiexec.hydra "${option%% *}" one two three
            case $option in
            -configfile | -gdb* | -gtool*) assert_contains 'cannot tell which programs' ;;
            *'{value}') assert_contains "one two $MPIMEND run" ;;
            *) assert_lacks 'cannot tell' ;;
            esac
        done
    done
}

@test "Intel's mpirun gives each rank the preload and the settings" {
    prefix=$("$ROOT/scripts/stack-prefix" intel-2021.17.0) || unavailable 'Intel MPI is not installed'
    export I_MPI_ROOT=$prefix I_MPI_HYDRA_BOOTSTRAP=fork I_MPI_HYDRA_IFACE=lo I_MPI_PIN=0 PATH=$prefix/bin:$PATH
    # shellcheck disable=SC2016 # the rank's shell expands it
    run "$LIMIT" 60 "$MPIMEND" run mpirun -hosts 127.0.0.1 -grr 2 -print-rank-map -s 0 -genv LD_PRELOAD "$YIELD" \
        -n 2 sh -c 'echo "$PMI_RANK $MPIMEND_ALL_RANKS $LD_PRELOAD"'
    assert_contains "0 on $YIELD:$LIBRARY"
    assert_contains "1 on $YIELD:$LIBRARY"
}

@test "stand-ins for PALS, aprun, flux and mpirun_rsh keep their line, and are told about a filter" {
    mkdir bin
    for name in mpiexec palstat aprun flux mpirun_rsh; do
        # shellcheck disable=SC2016 # the script expands it
        printf '#!/bin/sh\necho "[$MPIMEND_ALL_RANKS] $*"\n' >"bin/$name" && chmod +x "bin/$name"
    done
    for line in 'mpiexec -n 4 --ppn 2 ./app' 'aprun -n 4 -N 2 ./app' 'flux run -n4 ./app' \
        'mpirun_rsh -export-all -np 2 a b ./app'; do
        # shellcheck disable=SC2086 # a list of words
        run "$MPIMEND" run bin/$line
        assert_output "[on] ${line#* }"
    done
    for line in 'mpiexec --envnone ./app' 'aprun -e LD_PRELOAD=x ./app' 'flux run --env=-LD ./app' \
        'mpirun_rsh -np 2 a b ./app'; do
        # shellcheck disable=SC2086
        run "$MPIMEND" run bin/$line
        assert_contains 'may start some ranks bare'
        assert_contains "[] ${line#* }"
    done
}
