/* mpimend selftest: the reproducers on this site's stack, bare and mended. */
#include "cli/scan/survey.h"
#include "cli/selftest/proof.h"
#include "shim/catalogue/registry.h"
#include "shim/settings/site_file.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: mpimend selftest [OPTION...] [ID...]\n\n"
    "Build the reproducers of all faults, or of those named, and run each bare and mended.\n\n"
    "  --cc COMMAND         the MPI's compiler wrapper (mpicc)\n"
    "  --launcher COMMAND   its launcher, such as 'srun --mpi=pmix'; -n RANKS is added (mpiexec)\n"
    "  --dir DIR            where to make the work folder, which every node must see (.)\n"
    "  --timeout SECONDS    the limit on each job (60)\n"
    "  --verbose            show each command and its output\n\n"
    "Exit status: 0 every fault found is mended, 1 one still fails or needs its toggle,\n"
    "2 nothing could be tested.\n";

static const struct result_facts {
    const char *word;
    enum colour colour;
} results[] = {
    [RESULT_NOT_RUN] = {"not run", COLOUR_NONE},
    [RESULT_NOT_AFFECTED] = {"not affected", COLOUR_NONE},
    [RESULT_MENDED] = {"mended", COLOUR_GREEN},
    [RESULT_NEEDS_TOGGLE] = {"needs toggle", COLOUR_YELLOW},
    [RESULT_REFUSED] = {"cannot act", COLOUR_RED},
    [RESULT_STILL_FAILING] = {"still failing", COLOUR_RED},
};

struct plan {
    struct reproducer *reproducers;
    size_t count;
};

static bool is_wanted(const struct fix *fix, char *const *ids)
{
    for (char *const *id = ids; *id; id++)
        if (registry_find(*id) == fix)
            return true;
    return !*ids;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool plan_add(struct plan *plan, const char *top, const char *source, char *const *ids)
{
    plan->reproducers =
        cli_resize(plan->reproducers, (plan->count + 1) * sizeof *plan->reproducers);
    struct reproducer *reproducer = &plan->reproducers[plan->count];
    const bool is_usable = reproducer_read(reproducer, top, source);
    if (is_usable && is_wanted(reproducer->fix, ids))
        plan->count++;
    else
        reproducer_release(reproducer);
    return is_usable;
}

/* The reproducers lie side by side where they are installed, and in groups in a checkout. */
static bool plan_add_all(struct plan *plan, const char *top, const char *folder, char *const *ids)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_visible, alphasort);
    bool is_usable = count >= 0 || (folder != top && errno == ENOTDIR);
    if (!is_usable)
        cli_error("cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        char *path = cli_format("%s/%s", folder, entries[i]->d_name);
        if (fnmatch("*.c", entries[i]->d_name, 0) == 0)
            is_usable &= plan_add(plan, top, path, ids);
        else if (folder == top)
            is_usable &= plan_add_all(plan, top, path, ids);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return is_usable;
}

static bool plan_make(struct plan *plan, char *const *ids)
{
    char *folder = cli_data_path("faults", "tests/faults");
    const bool is_usable = folder && plan_add_all(plan, folder, folder, ids);
    if (is_usable && !plan->count)
        cli_error("%s has no reproducer of %s", folder, *ids ? *ids : "any fault");
    free(folder);
    return is_usable && plan->count;
}

static void plan_release(struct plan *plan)
{
    while (plan->count)
        reproducer_release(&plan->reproducers[--plan->count]);
    free(plan->reproducers);
}

static void print_stack(const struct workspace *workspace)
{
    char *program = workspace_path(workspace, workspace_trial_name);
    struct survey survey = survey_make("", program);
    for (const struct found_library *found = survey.libraries; found; found = found->next)
        if (found->library.api == API_MPI)
            printf("%s: %s\n", found->library.title, found->path);
    fflush(stdout);
    survey_release(&survey);
    free(program);
}

static struct proof gravest_for(const struct fix *fix, const struct plan *plan,
                                const struct proof *proofs)
{
    struct proof gravest = {.result = RESULT_NONE};
    for (size_t i = 0; i < plan->count; i++)
        if (plan->reproducers[i].fix == fix && proofs[i].result > gravest.result)
            gravest = proofs[i];
    return gravest;
}

static int print_table(const struct plan *plan, const struct proof *proofs)
{
    size_t counts[COUNT_OF(results)] = {0};
    putchar('\n');
    for (enum result result = RESULT_NOT_RUN; result < COUNT_OF(results); result++)
        for (size_t i = 0; all_fixes[i]; i++) {
            const struct proof proof = gravest_for(all_fixes[i], plan, proofs);
            if (proof.result != result)
                continue;
            counts[result]++;
            printf("%-*s  %s%-*s%s%s\n", widest_id(), all_fixes[i]->id,
                   cli_colour(results[result].colour), *proof.remark ? 15 : 0, results[result].word,
                   cli_colour(COLOUR_NONE), proof.remark);
        }
    printf("\n%zu not affected, %zu mended, %zu mended only by a toggle, %zu still failing, "
           "%zu not run",
           counts[RESULT_NOT_AFFECTED], counts[RESULT_MENDED], counts[RESULT_NEEDS_TOGGLE],
           counts[RESULT_STILL_FAILING], counts[RESULT_NOT_RUN]);
    if (counts[RESULT_REFUSED])
        printf(", %zu whose fix cannot act", counts[RESULT_REFUSED]);
    putchar('\n');

    if (counts[RESULT_NEEDS_TOGGLE])
        printf("This stack has a fault that its version or the settings leave unmended. For every "
               "job, put the toggle above in %s\n",
               site_file_path().text);
    if (counts[RESULT_NEEDS_TOGGLE] || counts[RESULT_REFUSED] || counts[RESULT_STILL_FAILING])
        return EXIT_FAILURE;
    return counts[RESULT_NOT_AFFECTED] || counts[RESULT_MENDED] ? EXIT_SUCCESS : EXIT_USAGE;
}

static int carry_out(const struct plan *plan, struct workspace *workspace)
{
    print_stack(workspace);
    struct proof *proofs = cli_allocate(plan->count * sizeof *proofs);
    for (size_t i = 0; i < plan->count && !signal_is_waiting(); i++) {
        fprintf(stderr, "[%zu/%zu] %s:%c", i + 1, plan->count,
                basename(plan->reproducers[i].source), workspace->verbose ? '\n' : ' ');
        proofs[i] = prove(workspace, &plan->reproducers[i]);
        fprintf(stderr, "%s\n", signal_is_waiting() ? "stopped" : results[proofs[i].result].word);
    }
    const int status = signal_is_waiting() ? EXIT_USAGE : print_table(plan, proofs);
    free(proofs);
    return status;
}

static bool split_command(struct words *words, const char *option, const char *text)
{
    if (words_add_split(words, text) && words->count)
        return true;
    cli_usage_error("selftest", "%s takes a command and its options, not `%s`", option, text);
    return false;
}

struct choices {
    const char *compiler, *launcher, *folder;
    char *const *ids;
};

static int selftest(const struct choices *choices, struct workspace *workspace)
{
    for (char *const *id = choices->ids; *id; id++)
        if (!cli_find_fix(*id))
            return EXIT_USAGE;

    struct plan plan = {0};
    int status = EXIT_USAGE;
    signals_hold();
    if (split_command(&workspace->compiler, "--cc", choices->compiler) &&
        split_command(&workspace->launcher, "--launcher", choices->launcher) &&
        cli_library_path() && plan_make(&plan, choices->ids) &&
        workspace_open(workspace, choices->folder))
        status = carry_out(&plan, workspace);
    workspace_close(workspace);
    plan_release(&plan);
    signals_release();
    return status;
}

int command_selftest(int argc, char **argv)
{
    static const struct option options[] = {{"cc", required_argument, NULL, 'c'},
                                            {"dir", required_argument, NULL, 'd'},
                                            {"help", no_argument, NULL, 'h'},
                                            {"launcher", required_argument, NULL, 'l'},
                                            {"timeout", required_argument, NULL, 't'},
                                            {"verbose", no_argument, NULL, 'v'},
                                            {0}};
    struct choices choices = {.compiler = "mpicc", .launcher = "mpiexec", .folder = "."};
    struct workspace workspace = {.limit_seconds = 60};
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;)
        switch (option) {
        case 'c':
            choices.compiler = optarg;
            break;
        case 'd':
            choices.folder = optarg;
            break;
        case 'h':
            return fputs(usage, stdout), EXIT_SUCCESS;
        case 'l':
            choices.launcher = optarg;
            break;
        case 't':
            if (!(workspace.limit_seconds = positive_number(optarg)))
                return cli_usage_error("selftest", "--timeout takes whole seconds, not %s", optarg);
            break;
        case 'v':
            workspace.verbose = true;
            break;
        default:
            return cli_option_error(option, argv);
        }
    choices.ids = argv + optind;
    return selftest(&choices, &workspace);
}
