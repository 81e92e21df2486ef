#include "cli/run/wrapper.h"

#include "cli/run/launcher.h"
#include "cli/support/cli.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Any other option, such as env's -S, may change what the words after it mean. */
static const struct wrapper {
    const char *name;
    const char *letters, *letters_with_value;
    const char *options, *options_with_value; /* patterns for the long ones */
    int operands;                             /* before the command */
} wrappers[] = {
    {"env", "iv0", "uC", "--@(ignore-environment|debug|@(default|ignore|block)-signal)",
     "--@(unset|chdir)", 0},
    {"time", "apqv", "fo", "--@(append|portability|quiet|verbose)", "--@(format|output)", 0},
    {"timeout", "fpv", "ks", "--@(foreground|preserve-status|verbose)", "--@(kill-after|signal)",
     1},
    {"nice", "0123456789", "n", "", "--adjustment", 0},
    {"ionice", "t", "cn", "--ignore", "--class?(data)", 0},
    {"nohup", "", "", "", "", 0},
    {"setsid", "cfw", "", "--@(ctty|fork|wait)", "", 0},
    {"stdbuf", "", "ioe", "", "--@(input|output|error)", 0},
    {"taskset", "ac", "", "--@(all-tasks|cpu-list)", "", 1},
    {"numactl", "abl", "CNimp", "--@(all|balancing|localalloc)",
     "--@(interleave|preferred|@(mem|physcpu|cpunode)bind)", 0},
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

/* How many words follow an option, or -1 if we cannot tell. */
static int words_after(const struct wrapper *wrapper, const char *option)
{
    if (option[1] == '-') {
        char *name = cli_format("%.*s", (int)strcspn(option, "="), option);
        const int words = matches(wrapper->options_with_value, name) ? !strchr(option, '=')
                          : matches(wrapper->options, name)          ? 0
                                                                     : -1;
        free(name);
        return words;
    }
    const char *rest = option + 1 + strspn(option + 1, wrapper->letters);
    if (!*rest)
        return 0;
    return strchr(wrapper->letters_with_value, *rest) ? !rest[1] : -1;
}

static int find_command(const struct wrapper *wrapper, int argc, char *const *argv)
{
    int at = 1;
    while (at < argc && argv[at][0] == '-') {
        const char *option = argv[at++];
        if (strcmp(option, "--") == 0)
            break;
        const int words = words_after(wrapper, option);
        if (words < 0)
            return 0;
        at += words;
    }
    at += wrapper->operands;
    while (at < argc && strcmp(wrapper->name, "env") == 0 && strchr(argv[at], '='))
        at++;
    return at < argc && argv[at][0] != '-' ? at : 0;
}

static bool is_script(const char *path, char *first_line, int room)
{
    FILE *file = path ? fopen(path, "r") : NULL;
    const bool is_it = file && fgets(first_line, room, file) && strncmp(first_line, "#!", 2) == 0;
    if (file)
        fclose(file);
    return is_it;
}

/* A user's own program may be called time or env too. */
static bool is_the_systems(const char *name)
{
    char *path = program_path(name);
    const bool is_it = path && matches("*/bin/*([!/])", path);
    free(path);
    return is_it;
}

int wrapper_find_command(int argc, char *const *argv)
{
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (strcmp(basename(argv[0]), wrappers[i].name) == 0 && is_the_systems(argv[0]))
            return find_command(&wrappers[i], argc, argv);
    return 0;
}

#define LAUNCHERS \
    "@(mpirun|mpiexec|srun|oshrun|shmemrun|orterun|prterun|aprun|jsrun|ibrun|mpirun_rsh)"
#define SHELLS "?(ba|da|z|k|c|tc)sh"

static bool mentions_launcher(const char *text)
{
    return matches("?(*[![:alnum:]_])" LAUNCHERS "?([![:alnum:]_]*)", text);
}

static bool file_mentions_launcher(const char *path)
{
    FILE *file = fopen(path, "r");
    char word[256];
    bool found = false;
    while (file && !found && fscanf(file, "%255s", word) == 1)
        found = mentions_launcher(word);
    if (file)
        fclose(file);
    return found;
}

/* A shell script may name its launcher in a variable, or leave it to another script. */
static bool may_launch(const char *name)
{
    char line[256], *path = program_path(name);
    const bool may =
        is_script(path, line, sizeof line) &&
        (matches("*[/ ]" SHELLS "?([[:space:]]*)", line) || file_mentions_launcher(path));
    free(path);
    return may;
}

static bool line_may_launch(const char *line)
{
    char *copy = cli_format("%s", line), *rest = copy;
    bool may = false;
    for (const char *word; !may && (word = strsep(&rest, " \t\n;&|()'\""));)
        may = mentions_launcher(word) || (strchr(word, '/') && may_launch(word));
    free(copy);
    return may;
}

static bool shell_may_launch(int argc, char *const *argv)
{
    bool has_line = false;
    for (int i = 1; i < argc; i++) {
        has_line |= matches("-*([!-])c*", argv[i]);
        if (line_may_launch(argv[i]))
            return true;
    }
    return !has_line; /* it reads a script, or the terminal */
}

const char *wrapper_hides_launcher(int argc, char *const *argv)
{
    if (matches(LAUNCHERS "?(.*)", basename(argv[0])))
        return "is a launcher that mpimend does not know";
    if (matches(SHELLS, basename(argv[0])))
        return shell_may_launch(argc, argv) ? "may start a launcher" : NULL;
    if (may_launch(argv[0]))
        return "is a script that may start a launcher";
    for (int i = 1; i < argc; i++) {
        char *first = cli_format("%.*s", (int)strcspn(argv[i], " "), argv[i]);
        const bool is_launcher = matches(LAUNCHERS "?(.hydra|.mpich|.openmpi)", basename(first));
        free(first);
        if (is_launcher)
            return "stands before a launcher";
    }
    return NULL;
}
