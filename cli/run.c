/* mpimend run: exec a program or a launcher with the preload added.
 *
 * A launcher hands its ranks only some of its environment, and the user's own options may replace
 * LD_PRELOAD. So we put `mpimend run` before each program on its line, and add the preload there.
 */
#include "cli/cli.h"
#include "cli/launcher.h"
#include "cli/run_options.h"
#include "cli/scan/identify.h"
#include "shim/job.h"
#include "shim/settings.h"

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

static struct words with_us_in_each_rank(int argc, char **argv, const bool *starts)
{
    struct words line = {0};
    for (int i = 0; i < argc; i++) {
        if (starts[i]) {
            add(&line, cli_own_path());
            add(&line, "run");
            for (char **item = environ; *item; item++)
                if (is_setting(*item))
                    add(&line, cli_format("--inherit=%s", *item));
        }
        add(&line, argv[i]);
    }
    return line;
}

/* The other launchers pass on their whole environment unasked. */
static struct words with_exported_variables(enum launcher launcher, int argc, char **argv)
{
    struct words line = {0};
    for (int i = 0; i < argc; i++) {
        add(&line, argv[i]);
        if (launcher != LAUNCHER_OPEN_MPI || (i > 0 && strcmp(argv[i], ":") != 0))
            continue;
        for (char **item = environ; *item; item++)
            if (is_setting(*item) || strncmp(*item, "LD_PRELOAD=", strlen("LD_PRELOAD=")) == 0) {
                add(&line, "-x");
                add(&line, cli_format("%.*s", (int)strcspn(*item, "="), *item));
            }
    }
    return line;
}

static char **line_for_launcher(enum launcher launcher, int argc, char **argv, bool required)
{
    bool starts[argc];
    memset(starts, 0, sizeof starts);
    const char *unclear = launcher_find_programs(launcher, argc, argv, starts);
    if (!unclear) {
        setenv("MPIMEND_ALL_RANKS", "on", 0);
        return with_us_in_each_rank(argc, argv, starts).at;
    }
    if (unclear == argv[argc - 1] && !strchr(unclear, '=')) /* --version, and so no job */
        return argv;
    cli_error("with %s, cannot tell where %s's programs are, so cannot vouch for every rank; "
              "put `mpimend run` before the program instead",
              unclear, argv[0]);
    return required ? NULL : with_exported_variables(launcher, argc, argv).at;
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

    const enum launcher launcher = launcher_of(argv[0]);
    if (required && !launcher && !is_reachable(argv[0]))
        job_fail(EXIT_OURS);
    char **line = launcher ? line_for_launcher(launcher, argc, argv, required) : argv;
    const int status = line ? execute(line) : EXIT_OURS;
    if (line != argv)
        free(line);
    return status;
}
