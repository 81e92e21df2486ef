# A real Slurm of one node, in a network namespace that has only a loopback interface.
load site

setup_file() {
    ((EUID == 0)) || return 0
    cd "$BATS_FILE_TMPDIR" || return
    make_here install PREFIX="$PWD/tree"
    export TREE=$PWD/tree SLURM_CONF=$PWD/slurm.conf
    mkdir state spool
    cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog=$PWD/prolog
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MessageTimeout=60
MailProg=/bin/true
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
    # Slurm asks getaddrinfo for AI_ADDRCONFIG, which does not count 127.0.0.1 as an address.
    unshare --net sh -c 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && touch ready &&
        exec /usr/sbin/slurmctld -D' >slurmctld.log 2>&1 3>&- &
    export CONTROLLER=$!
    until [[ -e ready ]]; do
        kill -0 "$CONTROLLER"
        sleep 0.1
    done
    nsenter --target "$CONTROLLER" --net /usr/sbin/slurmd -D -N localhost >slurmd.log 2>&1 3>&- &
    export NODE=$!
    slurm sh -c 'until sinfo -h -o %t | grep -qx idle; do sleep 0.3; done' || cat ./*.log
}

teardown_file() {
    [[ ${CONTROLLER-} ]] || return 0
    slurm scancel --partition all || true
    kill "$NODE" "$CONTROLLER"
    wait "$NODE" "$CONTROLLER" || true
}

setup() {
    ((EUID == 0)) || unavailable 'Slurm and its network namespace need root'
    cd "$BATS_TEST_TMPDIR" || return
    use_prolog /bin/true
    PROGRAM=$(crashing_program)
    MPIMEND=$TREE/bin/mpimend
    SRUN=(srun --mpi=pmi2 --kill-on-bad-exit)
}

slurm() {
    "$LIMIT" 180 nsenter --target "$CONTROLLER" --net "$@"
}

use_prolog() {
    ln -sf "$1" "$BATS_FILE_TMPDIR/prolog"
}

# batch LINE: sets JOB, and status and output as `run` does.
batch() {
    status=0
    JOB=$(slurm sbatch --wait --parsable --ntasks 2 --output out --wrap "$1") || status=$?
    output=$(<out)
}

@test "srun: a job crashes bare, and is mended with mpimend run before or after it" {
    run slurm "${SRUN[@]}" -n 2 "$PROGRAM"
    assert_contains 'Segmentation fault'
    run slurm "$MPIMEND" run "${SRUN[@]}" -n 2 "$PROGRAM"
    assert_pass
    run slurm "$MPIMEND" run "${SRUN[@]}" --export=NONE -n 2 "$PROGRAM"
    assert_pass 'with --export=NONE'
    run slurm "${SRUN[@]}" -n 2 "$MPIMEND" run "$PROGRAM"
    assert_pass
}

@test "sbatch: a job is mended, and %j and %r name its logs" {
    batch "$MPIMEND run --verbose --log=job-%j.rank-%r ${SRUN[*]} $PROGRAM"
    assert_pass
    assert_equal "$(echo job-*)" "job-$JOB.rank-0 job-$JOB.rank-1"
    grep -q reduce-in-place "job-$JOB.rank-1"
}

@test "the TaskProlog mends every job, beside the user's own preload" {
    use_prolog "$TREE/share/mpimend/slurm-task-prolog"
    run slurm "${SRUN[@]}" --export=NONE -n 2 "$PROGRAM"
    assert_pass
    LD_PRELOAD=$YIELD run slurm "${SRUN[@]}" -n 2 sh -c "printenv LD_PRELOAD; exec $PROGRAM"
    assert_pass "beside the user's preload"
    assert_contains "$YIELD:$TREE/lib/libmpimend.so"

    batch "set -e; mpiexec.mpich -n 2 $PROGRAM; echo; srun -n 1 printenv LD_PRELOAD
           export LD_PRELOAD=$YIELD; ${SRUN[*]} $PROGRAM"
    assert_pass 'in a batch script'
    assert_contains $'\n'"$TREE/lib/libmpimend.so"$'\n'
}

@test "the TaskProlog says so where the library is missing, and the task still runs" {
    mkdir -p broken/share/mpimend
    cp "$TREE/share/mpimend/slurm-task-prolog" broken/share/mpimend/
    use_prolog "$PWD/broken/share/mpimend/slurm-task-prolog"
    run slurm srun echo ran
    assert_status 0
    assert_contains "$PWD/broken/lib/libmpimend.so is missing on this node"
    assert_contains ran
}

@test "selftest runs under srun, and its bare runs escape the TaskProlog" {
    use_prolog "$TREE/share/mpimend/slurm-task-prolog"
    run slurm "$MPIMEND" selftest --cc mpicc.mpich --launcher "${SRUN[*]}" reduce-in-place
    assert_status 0
    assert_contains '0 not affected, 1 mended,'
    run slurm "$MPIMEND" selftest --cc mpicc.openmpi --launcher 'srun --mpi=pmix' reduce-in-place
    assert_status 0
    assert_contains '1 not affected, 0 mended,'
}
