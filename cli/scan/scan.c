/* mpimend scan: which faults the libraries that a program loads have. */
#include "cli/scan/survey.h"
#include "cli/scan/tree.h"
#include "shim/catalogue/registry.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: mpimend scan [--all] [--json] PROGRAM|LIBRARY|PREFIX...\n"
    "       mpimend scan [--all] [--json] --root DIR [PROGRAM|LIBRARY|PREFIX...]\n\n"
    "Name the MPI, OpenSHMEM, libfabric and UCX that a program would load, their faults,\n"
    "and what to do about them. "
    "Files are only read: nothing is run.\n\n"
    "  --all        list every fault, and not only those of calls that the program imports\n"
    "  --root DIR   look inside a container's tree; with no other argument, at all of it\n"
    "  --json       an array, with an object for each argument\n\n"
    "Exit status: 0 nothing is affected, 1 a fault is present, 2 an argument cannot be read,\n"
    "3 no fault is certain but one is possible.\n";

enum output { IMPORTED_FAULTS, ALL_FAULTS, JSON };
enum verdict { HEALTHY, UNSURE, AFFECTED, UNREADABLE };

static const int exit_statuses[] = {
    [HEALTHY] = EXIT_SUCCESS, [AFFECTED] = 1, [UNREADABLE] = EXIT_USAGE, [UNSURE] = 3};

static enum verdict verdict_of(const struct survey *survey)
{
    enum presence worst = survey->is_incomplete ? FAULT_POSSIBLE : FAULT_ABSENT;
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        for (size_t i = 0; all_fixes[i]; i++)
            if (found->judgements[i].presence > worst)
                worst = found->judgements[i].presence;
    if (survey->error)
        return UNREADABLE;
    return worst == FAULT_PRESENT ? AFFECTED : worst == FAULT_ABSENT ? HEALTHY : UNSURE;
}

static bool exists(const char *root, const char *path)
{
    char *real = tree_resolve(root, path);
    const bool found = real != NULL;
    free(real);
    return found;
}

/* A bare name that is not in the current folder is a command. */
static char *locate(const char *root, const char *name)
{
    const char *folders = getenv("PATH");
    if (folders && *name && !strchr(name, '/') && !exists(root, name))
        for (size_t length; *folders; folders += length + (folders[length] == ':')) {
            length = strcspn(folders, ":");
            char *path = cli_format("%.*s/%s", (int)length, folders, name);
            if (length && exists(root, path))
                return path;
            free(path);
        }
    return cli_format("%s", name);
}

static enum verdict scan_one(const char *root, const char *name, json_t *results, bool shows_all)
{
    char *target = locate(root, name);
    struct survey survey = survey_make(root, target);
    if (survey.error)
        cli_error("cannot scan %s%s%s: %s", target, *root ? " in " : "", root, survey.error);
    if (results)
        json_array_append_new(results, survey_json(&survey));
    else if (!survey.error)
        survey_print(&survey, shows_all);
    fflush(stdout);

    const enum verdict verdict = verdict_of(&survey);
    survey_release(&survey);
    free(target);
    return verdict;
}

static int scan_all(const char *root, char *const *names, enum output output)
{
    json_t *results = output == JSON ? json_array() : NULL;
    enum verdict worst = HEALTHY;
    for (; *names; names++) {
        const enum verdict verdict = scan_one(root, *names, results, output == ALL_FAULTS);
        worst = verdict > worst ? verdict : worst;
    }
    if (results)
        cli_print_json(results);
    return exit_statuses[worst];
}

static int scan_in_root(const char *folder, char *const *names, enum output output)
{
    char root[PATH_MAX], *inside = cli_format("%s/.", folder);
    const bool is_folder = *folder && realpath(inside, root) && access(inside, X_OK) == 0;
    const char *problem = strerror(*folder ? errno : ENOENT);
    free(inside);
    if (!is_folder) {
        cli_error("cannot take %s as a root: %s", folder, problem);
        return EXIT_USAGE;
    }
    return scan_all(strcmp(root, "/") == 0 ? "" : root, *names ? names : (char *[]){"/", NULL},
                    output);
}

int command_scan(int argc, char **argv)
{
    static const struct option options[] = {{"all", no_argument, NULL, 'a'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"root", required_argument, NULL, 'r'},
                                            {0}};
    const char *root = NULL;
    enum output output = IMPORTED_FAULTS;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'h')
            return fputs(usage, stdout), EXIT_SUCCESS;
        if (option == 'j')
            output = JSON;
        else if (option == 'a')
            output = output == JSON ? JSON : ALL_FAULTS;
        else if (option == 'r')
            root = optarg;
        else
            return cli_option_error(option, argv);
    }
    if (root)
        return scan_in_root(root, argv + optind, output);
    if (optind == argc)
        return cli_usage_error("scan", "name a program, a library or a prefix");
    return scan_all("", argv + optind, output);
}
