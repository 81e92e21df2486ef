#include "cli/scan/advice.h"

#include "cli/scan/tree.h"
#include "cli/support/text.h"

#include <libgen.h>
#include <stdlib.h>

/* Takes the path over. */
static char *if_exists(const struct survey *survey, char *path)
{
    char *real = tree_resolve(survey->root, path);
    if (!real) {
        free(path);
        return NULL;
    }
    free(real);
    return path;
}

/* The one in the library's own prefix, or Debian's: a plain mpiexec may be another MPI's. */
static char *launcher_of(const struct survey *survey, const struct found_library *mpi)
{
    char *copy = cli_format("%s", mpi->path);
    const char *prefix = dirname(dirname(copy));
    char *launcher = if_exists(survey, cli_format("%s/bin/mpiexec", prefix));
    if (!launcher && strcmp(prefix, "/usr/lib") == 0)
        launcher = if_exists(
            survey, cli_format("/usr/bin/mpiexec.%s",
                               library_is(&mpi->library, LIBRARY_MPICH) ? "mpich" : "openmpi"));
    free(copy);
    return launcher ? launcher : cli_format("mpiexec");
}

static void print_command(const struct survey *survey)
{
    const struct found_library *mpi = survey->libraries;
    while (mpi && mpi->library.api != API_MPI)
        mpi = mpi->next;
    char *launcher = mpi ? launcher_of(survey, mpi) : NULL;
    char *program = survey->is_program ? cli_format("%s%s", strchr(survey->target, '/') ? "" : "./",
                                                    survey->target)
                                       : cli_format("PROGRAM");
    if (launcher)
        text_print_command(6,
                           (const char *[]){"mpimend", "run", launcher, "-n", "4", program, NULL});
    else
        text_print_command(6, (const char *[]){"mpimend", "run", program, NULL});
    free(launcher);
    free(program);
}

static void print_remainder(const struct fault *fault)
{
    const struct fix *fix = fault->fix;
    if (fault->judgement.obstacle == OBSTACLE_OPT_IN)
        text_print(4, 6, "%s: the fix is opt-in. Read `mpimend list %s`, and then set %s=on",
                   fix->id, fix->id, toggle_name(fix->id).text);
    else
        text_print(4, 6, "%s: %s", fix->id, fault->judgement.reason);
}

static void print_remainders(const struct faults *faults)
{
    char *limited = NULL;
    size_t named = 0, hidden = 0;
    for (const struct fault *fault = faults->items; fault < faults->items + faults->count;
         fault++) {
        const bool stays =
            fault_prospect(fault) == STAYS_UNMENDED || fault->judgement.obstacle == OBSTACLE_NEED;
        if (!fault->is_shown) {
            hidden += stays;
        } else if (stays) {
            if (named++ == 0)
                text_print(2, 2, "What stays unmended:");
            print_remainder(fault);
        } else if (fault_prospect(fault) == CAN_BE_PARTLY_MENDED) {
            text_append(&limited, ", ", "%s", fault->fix->id);
        }
    }
    if (limited)
        text_print(2, 2, "Some cases of these stay unmended, and `mpimend list ID` names them: %s.",
                   limited);
    if (hidden)
        text_print(2, 2, "Of the faults in calls that it does not import, %zu stay%s unmended.",
                   hidden, hidden == 1 ? "s" : "");
    free(limited);
}

struct release {
    const char *project;
    enum library_kind kinds; /* any of these */
    unsigned version;
};

/* The catalogue's ranges were checked up to these. */
static const struct release newest_releases[] = {
    {"Open MPI", LIBRARY_OPEN_MPI | LIBRARY_OPAL | LIBRARY_OSHMEM, VERSION(5, 0, 11)},
    {"MPICH", LIBRARY_MPICH, VERSION(5, 0, 2)},
    {"libfabric", LIBRARY_LIBFABRIC, VERSION(2, 6, 0)},
};

static void print_upgrade(const struct survey *survey, const struct release *release)
{
    size_t now = 0, kept = 0, gained = 0;
    bool is_older = false;
    for (size_t i = 0; all_fixes[i]; i++) {
        bool has = false, would_have = false;
        for (const struct found_library *found = survey->libraries; found; found = found->next) {
            struct library newest = found->library;
            if (!(newest.kind & release->kinds) || !library_is_known(&newest))
                continue;
            is_older |= newest.version < release->version;
            newest.version = release->version;
            newest.is_prerelease = false;
            has |= found->judgements[i].presence >= FAULT_POSSIBLE;
            would_have |= fault_presence(all_fixes[i], &newest) >= FAULT_POSSIBLE;
        }
        now += has;
        kept += has && would_have;
        gained += !has && would_have;
    }
    if (now && is_older)
        text_print(2, 2,
                   "%s " VERSION_FORMAT ", the newest release that mpimend knows, would still have "
                   "%zu fault%s: %zu of these %zu, and %zu new.",
                   release->project, VERSION_PARTS(release->version), kept + gained,
                   plural(kept + gained), kept, now, gained);
    else if (now)
        text_print(2, 2, "mpimend knows no newer release of %s.", release->project);
}

void advice_print(const struct survey *survey, const struct faults *faults)
{
    size_t mendable = 0;
    for (size_t i = 0; i < faults->count; i++)
        mendable += fault_prospect(&faults->items[i]) != STAYS_UNMENDED;
    putchar('\n');
    text_heading("What to do");
    if (mendable) {
        text_print(2, 2,
                   "To mend %zu of the %zu fault%s, wholly or in part, start the job like this:",
                   mendable, faults->count, plural(faults->count));
        print_command(survey);
    }
    print_remainders(faults);
    for (size_t i = 0; i < COUNT_OF(newest_releases); i++)
        print_upgrade(survey, &newest_releases[i]);
}
