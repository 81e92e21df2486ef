#include "cli/support/cli.h"

#include "shim/support/log.h"
#include "shim/support/spelling.h"

#include <errno.h>
#include <stdlib.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *job;
} commands[] = {
    {"run", command_run, "start a program or a launcher with the preload added"},
    {"list", command_list, "show the catalogue, or one fault in full"},
    {"scan", command_scan, "name the faults of the libraries that a program loads"},
    {"selftest", command_selftest, "run the reproducers on this site's stack, bare and mended"},
    {"config", command_config, "show each setting, and where it came from"},
    {"report", command_report, "merge a job's JSON logs"},
    {"patch-source", command_patch_source, "mend, in a source tree, what no preload can reach"},
};

static void print_usage(FILE *to)
{
    fputs("usage: mpimend COMMAND [ARGUMENT...]\n\n"
          "Mend known faults of MPI, OpenSHMEM, libfabric and UCX inside a running job.\n\n",
          to);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(to, "  %-14s%s\n", commands[i].name, commands[i].job);
    fputs("\nEach command has --help. `mpimend --version` prints the version.\n", to);
}

static int dispatch(int argc, char **argv)
{
    const char *word = argv[0];
    if (strcmp(word, "--version") == 0)
        return puts("mpimend " MPIMEND_VERSION), EXIT_SUCCESS;
    if (strcmp(word, "help") == 0 && argc > 1)
        return dispatch(2, (char *[]){argv[1], "--help", NULL});
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0)
        return print_usage(stdout), EXIT_SUCCESS;

    struct nearest nearest = {.typed = word};
    const char *best = "";
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].run(argc, argv);
        if (nearest_offer(&nearest, commands[i].name))
            best = commands[i].name;
    }
    cli_error("there is no command %s; did you mean %s? (see `mpimend --help`)", word, best);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    log_to_terminal();
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    const int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    cli_error("cannot write to stdout: %s", strerror(errno));
    return EXIT_USAGE;
}
