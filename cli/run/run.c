/* mpimend run: exec a program or a launcher with the preload added.
 *
 * A launcher hands its ranks only some of its environment, and the user's own options may replace
 * LD_PRELOAD. So we put `mpimend run` before each program on its line, and add the preload there.
 */
#include "cli/run/launcher.h"
#include "cli/run/options.h"
#include "cli/run/wrapper.h"
#include "cli/scan/identify.h"
#include "cli/support/cli.h"
#include "shim/settings/settings.h"
#include "shim/support/job.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* As env(1) has them. */
enum { EXIT_OURS = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

struct words {
    char **at; /* ends with NULL */
    size_t count;
};

static void add(struct words *words, const char *word)
{
    words->at = realloc(words->at, (words->count + 2) * sizeof *words->at);
    if (!words->at) {
        cli_error("out of memory");
        exit(EXIT_OURS);
    }
    words->at[words->count++] = (char *)word;
    words->at[words->count] = NULL;
}

static bool is_setting(const char *assignment)
{
    return strncmp(assignment, "MPIMEND_", strlen("MPIMEND_")) == 0;
}

static void append_to_list(const char *variable, const char *item)
{
    const char *given = getenv(variable), *list = given ? given : "";
    char *padded = cli_format(":%s:", list), *sought = cli_format(":%s:", item);
    char *longer = cli_format("%s%s%s", list, *list ? ":" : "", item);
    if (!strstr(padded, sought))
        setenv(variable, longer, 1);
    free(padded);
    free(sought);
    free(longer);
}

/* Ours comes last: a sanitizer must come first, and a profiler then sees the program's own call. */
static bool add_preload(const char *library)
{
    if (strpbrk(library, ":;$")) {
        cli_error("the loader cannot preload %s, whose path holds one of : ; $", library);
        return false;
    }
    if (strchr(library, ' ')) { /* it splits LD_PRELOAD at spaces, but not its search path */
        char *folder = cli_format("%.*s", (int)(basename(library) - library - 1), library);
        append_to_list("LD_LIBRARY_PATH", folder);
        free(folder);
        library = basename(library);
    }
    append_to_list("LD_PRELOAD", library);
    return true;
}

static bool is_reachable(const char *program)
{
    char *path = program_path(program);
    const char *obstacle = why_unreachable(path ? path : program);
    if (obstacle)
        cli_error("a fix is required, and no preload can mend %s: %s", program, obstacle);
    free(path);
    return !obstacle;
}

/* The library ends a rank that has a required fault and not its fix, but only once it is loaded. */
static bool requirements_can_hold(const char *library)
{
    struct setting_word id;
    for (const char *list = settings_quietly()->require; settings_list_next(&list, &id);)
        if (!cli_find_fix(id.text))
            return false;
    if (!dlopen(library, RTLD_NOW | RTLD_LOCAL)) {
        cli_error("a fix is required, and the preload does not load: %s", dlerror());
        return false;
    }
    return true;
}

/* Open MPI takes either -x options or a list in this parameter, and refuses both together. Returns
 * where the value of that list stands, or NULL. */
static char **variable_list(int argc, char **argv)
{
    static const char assignment[] = "OMPI_MCA_mca_base_env_list=";
    for (int i = 1; i + 1 < argc; i++)
        if (strcmp(argv[i], "mca_base_env_list") == 0)
            return &argv[i + 1];
    for (char **item = environ; *item; item++)
        if (strncmp(*item, assignment, strlen(assignment)) == 0)
            return item;
    return NULL;
}

/* Have Open MPI's launcher hand on the preload and the settings. The user's own -x comes first. */
static void export_variables(struct words *line, char **list)
{
    static const char preload[] = "LD_PRELOAD=";
    for (char **item = environ; *item; item++) {
        if (!is_setting(*item) && strncmp(*item, preload, strlen(preload)) != 0)
            continue;
        const size_t length = strcspn(*item, "=");
        char **given = NULL;
        for (size_t i = 1; i < line->count; i++)
            if (strcmp(line->at[i - 1], "-x") == 0 && strncmp(line->at[i], *item, length + 1) == 0)
                given = &line->at[i];
        if (given && !is_setting(*item)) {
            *given = cli_format("%s:%s", *given, *item + strlen(preload));
        } else if (list) {
            *list = cli_format("%s;%.*s", *list, (int)length, *item);
        } else if (!given) {
            add(line, "-x");
            add(line, cli_format("%.*s", (int)length, *item));
        }
    }
}

/* Open MPI adds the class path and the library path for a program of this name, and so must see it.
 */
static bool is_started_by_name(enum launcher launcher, const char *program)
{
    return launcher == LAUNCHER_OPEN_MPI && strcmp(basename(program), "java") == 0;
}

static void add_ourselves(struct words *line)
{
    add(line, cli_own_path());
    add(line, "run");
    for (char **item = environ; *item; item++)
        if (is_setting(*item))
            add(line, cli_format("--inherit=%s", *item));
}

/* `starts` marks the programs; NULL if they are not known. Launchers other than Open MPI's pass on
 * their whole environment unasked. */
static struct words reach_each_rank(enum launcher launcher, int argc, char **argv,
                                    const bool *starts)
{
    struct words line = {0};
    char **const list = variable_list(argc, argv);
    for (int i = 0; i < argc; i++) {
        const bool exports = starts ? starts[i] && is_started_by_name(launcher, argv[i])
                                    : launcher == LAUNCHER_OPEN_MPI && i > 0 &&
                                          (i == 1 || strcmp(argv[i - 1], ":") == 0);
        const bool has_dashes = exports && strcmp(argv[i - 1], "--") == 0;
        if (exports) {
            line.count -= has_dashes;
            export_variables(&line, list);
        } else if (starts && starts[i]) {
            add_ourselves(&line);
        }
        add(&line, argv[i]);
    }
    for (size_t i = 1; list && i < line.count; i++)
        if (strcmp(line.at[i - 1], "mca_base_env_list") == 0)
            line.at[i] = *list;
    return line;
}

/* Open MPI's launcher has noted us as the rank's program, for MPI_INFO_ENV. */
static void name_the_program(char *const *argv)
{
    const char *noted = getenv("OMPI_COMMAND");
    if (!noted || strcmp(noted, basename(cli_own_path())) != 0)
        return;
    setenv("OMPI_COMMAND", basename(argv[0]), 1);
    unsetenv("OMPI_ARGV");
    for (char *const *word = argv + 1; *word; word++) {
        const char *before = getenv("OMPI_ARGV");
        char *joined = cli_format("%s%s%s", before ? before : "", before ? " " : "", *word);
        setenv("OMPI_ARGV", joined, 1);
        free(joined);
    }
}

/* We must not stand in the program's place: Cray's launchers copy it to the nodes, and on
 * mpirun_rsh's line it cannot be told from the hosts. */
static char **line_for_forwarder(char **argv, bool required)
{
    const char *filter = launcher_find_filter(argv);
    if (filter)
        cli_error("because of %s, %s may start some ranks bare, or with other settings", filter,
                  argv[0]);
    else
        setenv("MPIMEND_ALL_RANKS", "on", 0);
    return filter && required ? NULL : argv;
}

static char **line_for_launcher(enum launcher launcher, int argc, char **argv, bool required)
{
    if (launcher == LAUNCHER_FORWARDING)
        return line_for_forwarder(argv, required);
    bool starts[argc];
    memset(starts, 0, sizeof starts);
    const char *unclear = launcher_find_programs(launcher, argc, argv, starts);
    if (!unclear) {
        setenv("MPIMEND_ALL_RANKS", "on", 0);
        return reach_each_rank(launcher, argc, argv, starts).at;
    }
    if (unclear == argv[argc - 1] && !strchr(unclear, '=')) /* --version, and so no job */
        return argv;
    cli_error("because of %s, cannot tell which programs %s starts, so some ranks may be bare; "
              "put `mpimend run` before each program instead",
              unclear, argv[0]);
    return required ? NULL : reach_each_rank(launcher, argc, argv, NULL).at;
}

/* We look at the wrapped command when the wrapper has set its folder and its environment. */
static char **line_for_wrapper(int command, char *const *argv)
{
    struct words line = {0};
    for (int i = 0; argv[i]; i++) {
        if (i == command)
            add_ourselves(&line);
        add(&line, argv[i]);
    }
    return line.at;
}

static char **line_for_program(int argc, char **argv, bool required)
{
    if (required && !is_reachable(argv[0]))
        job_fail(EXIT_OURS);
    const char *doubt = job_is_launched() ? NULL : wrapper_hides_launcher(argc, argv);
    if (doubt)
        cli_error("%s%s %s, so some ranks may be bare; put `mpimend run` directly before a "
                  "launcher that it knows, or before each rank's program",
                  required ? "a fix is required, and " : "", argv[0], doubt);
    return doubt && required ? NULL : argv;
}

static int execute(char **line)
{
    execvp(line[0], line);
    const int error = errno;
    /* Open MPI's launcher and srun look for a rank's program in the current folder too. */
    if (error == ENOENT && job_rank() >= 0 && !strchr(line[0], '/'))
        execv(line[0], line);
    cli_error("cannot run %s: %s", line[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int command_run(int argc, char **argv)
{
    const int program = run_options_apply(argc, argv);
    if (program <= 0)
        return program == 0 ? EXIT_SUCCESS : EXIT_USAGE;
    argc -= program;
    argv += program;

    const char *library = cli_library_path();
    const bool required = settings_quietly()->require[0];
    if (!library || (required && !requirements_can_hold(library)) || !add_preload(library))
        job_fail(EXIT_OURS);

    name_the_program(argv);
    const enum launcher launcher = launcher_of(argv);
    const int wrapped = wrapper_find_command(argc, argv);
    char **line = launcher  ? line_for_launcher(launcher, argc, argv, required)
                  : wrapped ? line_for_wrapper(wrapped, argv)
                            : line_for_program(argc, argv, required);
    const int status = line && line[0] ? execute(line) : EXIT_OURS;
    if (line != argv)
        free(line);
    return status;
}
