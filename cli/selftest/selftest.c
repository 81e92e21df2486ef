/* mpimend selftest: the reproducers on this site's stack, bare and mended. */
#include "cli/scan/survey.h"
#include "cli/selftest/deep.h"
#include "cli/selftest/teach.h"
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
    "  --verbose            show each command and its output\n"
    "  --write              for an MPI that mpimend does not know: record the fixes that it "
    "needs,\n"
    "                       if they harm no case of a deep run; takes --seed, --cases and "
    "--ranks\n\n"
    "With --deep, draw random correct MPI programs instead, and run each bare and mended.\n"
    "For each ID, also find a case that needs that fix.\n\n"
    "  --seed N             which programs to draw (1)\n"
    "  --cases N            how many (1000)\n"
    "  --ranks N            the size of every job (from 1 to 19, by turns)\n"
    "  --harms-only         run bare only what fails mended; status 1 then means a harm\n"
    "  --no-shrink          do not look for smaller cases, which takes many jobs\n"
    "  --case CASE          replay one case of the table, and describe it\n"
    "  --json               print the results as JSON\n\n"
    "Exit status: 0 every fault found is mended, 1 one still fails or needs its toggle,\n"
    "or a case is harmed, 2 nothing could be tested. With --write, 0 means that it wrote.\n";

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

static int print_table(const struct plan *plan, const struct proof *proofs, bool writes)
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

    if (counts[RESULT_NEEDS_TOGGLE] && !writes)
        printf("This stack has a fault that its version or the settings leave unmended. For every "
               "job, put the toggle above in %s. For an MPI that mpimend does not know, --write "
               "is better\n",
               site_file_path().text);
    if (counts[RESULT_NEEDS_TOGGLE] || counts[RESULT_REFUSED] || counts[RESULT_STILL_FAILING])
        return EXIT_FAILURE;
    return counts[RESULT_NOT_AFFECTED] || counts[RESULT_MENDED] ? EXIT_SUCCESS : EXIT_USAGE;
}

/* `to_write` is NULL without --write. */
static int carry_out(const struct plan *plan, struct workspace *workspace,
                     struct deep_choices *to_write)
{
    if (to_write && !teach_is_possible(workspace))
        return EXIT_USAGE;
    print_stack(workspace);
    struct proof *proofs = cli_allocate(plan->count * sizeof *proofs);
    for (size_t i = 0; i < plan->count && !signal_is_waiting(); i++) {
        fprintf(stderr, "[%zu/%zu] %s:%c", i + 1, plan->count,
                basename(plan->reproducers[i].source), workspace->verbose ? '\n' : ' ');
        proofs[i] = prove(workspace, &plan->reproducers[i]);
        fprintf(stderr, "%s\n", signal_is_waiting() ? "stopped" : results[proofs[i].result].word);
    }
    int status = signal_is_waiting() ? EXIT_USAGE : print_table(plan, proofs, to_write != NULL);
    if (to_write && !signal_is_waiting()) {
        enum result *gravest = cli_allocate(count_fixes() * sizeof *gravest);
        for (size_t i = 0; all_fixes[i]; i++)
            gravest[i] = gravest_for(all_fixes[i], plan, proofs).result;
        status = teach(workspace, gravest, to_write);
        free(gravest);
    }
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
    bool is_deep, writes;
    const char *deep_option; /* the last one given that needs --deep */
    struct deep_choices deep;
};

/* The name of the trial program's MPI. A new string. */
static char *stack_title(const struct workspace *workspace)
{
    char *program = workspace_path(workspace, workspace_trial_name);
    struct survey survey = survey_make("", program);
    const struct found_library *found = survey.libraries;
    while (found && found->library.api != API_MPI)
        found = found->next;
    char *title = cli_format("%s", found ? found->library.title : "An unknown MPI");
    survey_release(&survey);
    free(program);
    return title;
}

static int go_deep(struct choices *choices, struct workspace *workspace)
{
    char *title = stack_title(workspace);
    choices->deep.stack = title;
    choices->deep.ids = choices->ids;
    const int status = deep_selftest(&choices->deep, workspace);
    free(title);
    return status;
}

static int selftest(struct choices *choices, struct workspace *workspace)
{
    for (char *const *id = choices->ids; *id; id++)
        if (!cli_find_fix(*id))
            return EXIT_USAGE;

    enum { DEFAULT_CASES = 1000 };
    if (!choices->deep.cases)
        choices->deep.cases = DEFAULT_CASES;
    struct plan plan = {0};
    int status = EXIT_USAGE;
    signals_hold();
    if (split_command(&workspace->compiler, "--cc", choices->compiler) &&
        split_command(&workspace->launcher, "--launcher", choices->launcher) &&
        cli_library_path() && (choices->is_deep || plan_make(&plan, choices->ids)) &&
        workspace_open(workspace, choices->folder))
        status = choices->is_deep
                     ? go_deep(choices, workspace)
                     : carry_out(&plan, workspace, choices->writes ? &choices->deep : NULL);
    workspace_close(workspace);
    plan_release(&plan);
    signals_release();
    return status;
}

static bool read_number(unsigned *number, const char *option, unsigned most)
{
    *number = positive_number(optarg);
    if (*number && *number <= most)
        return true;
    cli_usage_error("selftest", "--%s takes a number from 1 to %u, not %s", option, most, optarg);
    return false;
}

static bool read_deep_option(struct deep_choices *deep, const struct option *option)
{
    enum { MILLION = 1000000 };
    switch (option->val) {
    case 'S':
        return read_number(&deep->seed, option->name, MILLION);
    case 'N':
        return read_number(&deep->cases, option->name, MILLION);
    case 'R':
        return read_number(&deep->ranks, option->name, MOST_RANKS);
    case 'H':
        return deep->harms_only = true;
    case 'W':
        deep->shrinks = false;
        return true;
    case 'J':
        return deep->as_json = true;
    default:
        if (!(deep->is_replay = case_parse(&deep->replayed, optarg)))
            cli_usage_error("selftest", "--case takes a case of the table, such as 17.2.a0, not %s",
                            optarg);
        return deep->is_replay;
    }
}

static bool are_compatible(const struct choices *choices)
{
    const struct deep_choices *deep = &choices->deep;
    if (choices->writes && (choices->is_deep || deep->is_replay || deep->as_json))
        cli_usage_error("selftest", "--write does not go with --deep, --case or --json");
    else if (choices->deep_option && !choices->is_deep && !choices->writes)
        cli_usage_error("selftest", "--%s needs --deep", choices->deep_option);
    else if (deep->is_replay && (deep->cases || deep->ranks || deep->harms_only || *choices->ids))
        cli_usage_error("selftest",
                        "--case does not go with --cases, --ranks, --harms-only or IDs");
    else
        return true;
    return false;
}

enum { GO_ON = -1 };

/* Returns GO_ON, or the exit status. */
static int read_options(int argc, char **argv, struct choices *choices, struct workspace *workspace)
{
    /* The capital letters need --deep. */
    static const struct option options[] = {
        {"case", required_argument, NULL, 'C'},     {"cases", required_argument, NULL, 'N'},
        {"cc", required_argument, NULL, 'c'},       {"deep", no_argument, NULL, 'e'},
        {"dir", required_argument, NULL, 'd'},      {"harms-only", no_argument, NULL, 'H'},
        {"help", no_argument, NULL, 'h'},           {"json", no_argument, NULL, 'J'},
        {"launcher", required_argument, NULL, 'l'}, {"no-shrink", no_argument, NULL, 'W'},
        {"ranks", required_argument, NULL, 'R'},    {"seed", required_argument, NULL, 'S'},
        {"timeout", required_argument, NULL, 't'},  {"verbose", no_argument, NULL, 'v'},
        {"write", no_argument, NULL, 'w'},          {0}};
    for (int option, index; (option = getopt_long(argc, argv, ":h", options, &index)) != -1;) {
        switch (option) {
        case 'c':
            choices->compiler = optarg;
            break;
        case 'd':
            choices->folder = optarg;
            break;
        case 'e':
            choices->is_deep = true;
            break;
        case 'h':
            return fputs(usage, stdout), EXIT_SUCCESS;
        case 'l':
            choices->launcher = optarg;
            break;
        case 't':
            if (!(workspace->limit_seconds = positive_number(optarg)))
                return cli_usage_error("selftest", "--timeout takes whole seconds, not %s", optarg);
            break;
        case 'v':
            workspace->verbose = true;
            break;
        case 'w':
            choices->writes = true;
            break;
        case ':':
        case '?':
            return cli_option_error(option, argv);
        default:
            choices->deep_option = options[index].name;
            if (!read_deep_option(&choices->deep, &options[index]))
                return EXIT_USAGE;
        }
        if (strchr("cdlt", option)) { /* a replay needs the same site */
            words_add_owned(&choices->deep.command, cli_format("--%s", options[index].name));
            words_add(&choices->deep.command, optarg);
        }
    }
    choices->ids = argv + optind;
    return are_compatible(choices) ? GO_ON : EXIT_USAGE;
}

int command_selftest(int argc, char **argv)
{
    struct choices choices = {.compiler = "mpicc",
                              .launcher = "mpiexec",
                              .folder = ".",
                              .deep = {.seed = 1, .shrinks = true}};
    struct workspace workspace = {.limit_seconds = 60};
    words_add(&choices.deep.command, program_invocation_name);
    words_add_split(&choices.deep.command, "selftest --deep");
    int status = read_options(argc, argv, &choices, &workspace);
    if (status == GO_ON)
        status = selftest(&choices, &workspace);
    words_release(&choices.deep.command);
    return status;
}
