#include "cli/run/launcher.h"

#include "cli/support/cli.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Options without their dashes, by how many words follow them. Each name has a space on both
 * sides. Where `opaque` stands, the launcher reads or treats the programs in a way of its own. */
static const struct syntax {
    const char *alone, *with_one, *with_two, *opaque;
} syntaxes[] = {
    [LAUNCHER_OPEN_MPI] =
        {
            " allow-run-as-root oversubscribe nooversubscribe nolocal pernode bynode byslot bycore "
            "bind-to-core bind-to-socket use-hwthread-cpus report-bindings display-map "
            "display-allocation display-devel-map display-topo tag-output timestamp-output xml "
            "merge-stderr-to-stdout leave-session-attached debug-daemons noprefix q quiet v "
            "verbose enable-recovery get-stack-traces report-state-on-timeout show-progress "
            "set-cwd-to-session-dir report-child-jobs-separately ",
            " n np c N npernode npersocket H host hostfile machinefile default-hostfile rf "
            "rankfile x map-by rank-by bind-to cpu-set cpu-list cpus-per-proc cpus-per-rank ppr "
            "wdir wd prefix stdin timeout output output-filename display tune am launch-agent "
            "report-pid report-uri ompi-server preload-files max-restarts runtime-options with-ft "
            "memory-alloc-kinds personality xterm ",
            " mca gmca omca gomca pmixmca gpmixmca prtemca ",
            " app path s preload-binary debug debugger tv index-argv-by-rank ",
        },
    [LAUNCHER_HYDRA] =
        {
            " genvnone genvall envnone envall l prepend-rank enable-x disable-x v verbose debug "
            "profile disable-auto-cleanup enable-auto-cleanup disable-hostname-propagation "
            "enable-hostname-propagation hybrid-hosts pmi-port print-all-exitcodes "
            "skip-launch-node ",
            " n np ppn f hostfile machinefile machine machines machinelist host hosts hostlist "
            "rankmap genvlist envlist wdir launcher launcher-exec bootstrap bootstrap-exec rmk "
            "topolib binding bind-to map-by membind demux iface localhost nameserver order-nodes "
            "usize g gpus-per-proc gpu-subdevs-per-proc output-from prepend-pattern outfile "
            "errfile outfile-pattern errfile-pattern memory-alloc-kinds ",
            " genv env ",
            " configfile ",
        },
    [LAUNCHER_INTEL] =
        {
            " genvnone genvall envnone envall l prepend-rank prepend-timestamp enable-x disable-x "
            "v "
            "verbose disable-auto-cleanup disable-hostname-propagation print-all-exitcodes "
            "print-rank-map prot rr nolocal silent-abort ordered-output aps mps ",
            " n np ppn perhost grr f hostfile machinefile machine host hosts hosts-group genvlist "
            "envlist genvexcl envexcl wdir gwdir path gpath umask gumask launcher launcher-exec "
            "bootstrap bootstrap-exec bootstrap-exec-args rmk binding cpu-bind iface localhost "
            "nameserver usize s tune branch-count pmi-connect prepend-pattern outfile-pattern "
            "errfile-pattern ",
            " genv env ",
            " configfile gdb gdb-args gtool gtoolfile trace check_mpi ",
        },
    [LAUNCHER_SLURM] =
        {
            " l label u unbuffered O overcommit s oversubscribe exclusive exact overlap pty Q "
            "quiet v verbose K kill-on-bad-exit k no-kill E preserve-env X disable-status ",
            " n ntasks N nodes c cpus-per-task p partition t time A account J job-name w nodelist "
            "x exclude o output e error i input D chdir m distribution q qos C constraint G gpus "
            "r relative mpi export mem mem-per-cpu gres cpu-bind ntasks-per-node gpus-per-task "
            "gpus-per-node hint reservation jobid task-prolog ",
            " ",
            " multi-prog bcast ",
        },
};

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_path(const char *name)
{
    if (strchr(name, '/'))
        return is_program(name) ? cli_format("%s", name) : NULL;
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
        const int length = (int)strcspn(at, ":");
        char *path = cli_format("%.*s%s%s", length, at, length ? "/" : "", name);
        if (is_program(path))
            return path;
        free(path);
        at += length;
        if (!*at)
            return NULL;
    }
}

static bool listed(const char *list, const char *name, size_t length)
{
    char *word = cli_format(" %.*s ", (int)length, name);
    const bool found = strstr(list, word);
    free(word);
    return found;
}

static bool has_sibling(const char *path, const char *name)
{
    char *sibling = cli_format("%.*s%s", (int)(basename(path) - path), path, name);
    const bool found = is_program(sibling);
    free(sibling);
    return found;
}

static enum launcher launcher_at(const char *path)
{
    const char *name = basename(path);
    if (listed(" orterun prterun ", name, strlen(name)))
        return LAUNCHER_OPEN_MPI;
    const enum launcher hydra =
        has_sibling(path, "hydra_bstrap_proxy") ? LAUNCHER_INTEL : LAUNCHER_HYDRA;
    if (strcmp(name, "mpiexec.hydra") == 0)
        return hydra;
    if (listed(" aprun mpirun_rsh ", name, strlen(name)))
        return LAUNCHER_FORWARDING;
    if (strcmp(name, "srun") == 0)
        return LAUNCHER_SLURM;
    if (!listed(" mpirun mpiexec oshrun shmemrun ", name, strcspn(name, ".")))
        return LAUNCHER_NONE;
    if (has_sibling(path, "ompi_info"))
        return LAUNCHER_OPEN_MPI;
    if (has_sibling(path, "palstat")) /* Cray's PALS */
        return LAUNCHER_FORWARDING;
    return has_sibling(path, "mpiexec.hydra") ? hydra : LAUNCHER_NONE;
}

enum launcher launcher_of(char *const *argv)
{
    if (strcmp(basename(argv[0]), "flux") == 0)
        return argv[1] && strcmp(argv[1], "run") == 0 ? LAUNCHER_FORWARDING : LAUNCHER_NONE;
    char *path = program_path(argv[0]);
    char *real = path ? realpath(path, NULL) : NULL;
    const enum launcher launcher = real ? launcher_at(real) : LAUNCHER_NONE;
    free(path);
    free(real);
    return launcher;
}

const char *launcher_find_filter(char *const *argv)
{
    static const char filters[] = " envnone genvnone envlist genvlist configfile procinfo-file "
                                  "env-remove env-file ";
    bool forwards = strcmp(basename(argv[0]), "mpirun_rsh") != 0;
    for (char *const *word = argv + 1; *word; word++) {
        const char *name = *word + strspn(*word, "-");
        forwards |= name != *word && strcmp(name, "export-all") == 0;
        const bool is_rule = strncmp(*word, "--env=-", strlen("--env=-")) == 0 ||
                             strncmp(*word, "--env=^", strlen("--env=^")) == 0 ||
                             (strcmp(word[-1], "--env") == 0 && strchr("-^", **word));
        if ((name != *word && listed(filters, name, strcspn(name, "="))) || is_rule ||
            strstr(*word, "LD_PRELOAD") || strstr(*word, "MPIMEND_"))
            return *word;
    }
    return forwards ? NULL : "the lack of -export-all";
}

/* How many words follow an option, or -1 if we cannot tell. */
static int words_after(enum launcher launcher, const char *option, const char *following)
{
    const struct syntax *syntax = &syntaxes[launcher];
    const char *name = option + strspn(option, "-");
    const size_t length = strcspn(name, "=");
    if (listed(syntax->opaque, name, length))
        return -1;
    if (listed(syntax->with_two, name, length)) {
        /* Hydra takes NAME=VALUE as one word too. */
        const bool joined = (launcher == LAUNCHER_HYDRA || launcher == LAUNCHER_INTEL) &&
                            following && strchr(following, '=');
        return name[length] || joined ? 1 : 2;
    }
    if (name[length] || listed(syntax->alone, name, length))
        return 0;
    if (listed(syntax->with_one, name, length))
        return 1;
    if (launcher == LAUNCHER_SLURM && name == option + 1 && listed(syntax->with_one, name, 1))
        return 0; /* -n4 */
    return following && following[0] == '-' ? 0 : -1;
}

const char *launcher_find_programs(enum launcher launcher, int argc, char *const *argv,
                                   bool *starts)
{
    bool in_program = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], ":") == 0) {
            in_program = false;
        } else if (in_program) {
            continue;
        } else if (strcmp(argv[i], "--") == 0 && i + 1 < argc) {
            starts[++i] = in_program = true;
        } else if (argv[i][0] != '-') {
            starts[i] = in_program = true;
        } else {
            const int words = words_after(launcher, argv[i], argv[i + 1]);
            if (words < 0)
                return argv[i];
            i += words;
        }
    }
    return NULL;
}
