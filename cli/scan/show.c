/* A survey as text: how bad it is, which faults matter most, and then what to do. */
#include "cli/scan/advice.h"
#include "cli/support/text.h"

#include <stdlib.h>

static void print_counts(const struct survey *survey, const struct faults *faults)
{
    static const char *const plurals[] = {[HARM_WRONG_RESULT] = "wrong results",
                                          [HARM_CRASH] = "crashes",
                                          [HARM_HANG] = "hangs",
                                          [HARM_ERROR] = "false errors"};
    char *harms = NULL;
    for (enum harm harm = HARM_WRONG_RESULT; harm <= HARM_ERROR; harm++) {
        size_t count = 0;
        for (size_t i = 0; i < faults->count; i++)
            count += faults->items[i].fix->harm == harm;
        if (count)
            text_append(&harms, ", ", "%zu %s", count,
                        count == 1 ? harm_name(harm) : plurals[harm]);
    }
    text_print(2, 2, "%zu known fault%s: %s.", faults->count, plural(faults->count), harms);
    free(harms);
    if (json_object_size(survey->imports))
        text_print(2, 2, "%zu of them concern%s calls that it imports.", faults->imported,
                   faults->imported == 1 ? "s" : "");
}

static bool has_rival(const struct survey *survey, const struct library *library)
{
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        if (found->library.api == library->api && strcmp(found->library.title, library->title) != 0)
            return true;
    return false;
}

static void print_fault(const struct survey *survey, const struct fault *fault, bool marks_imports)
{
    static const char *const prospects[] = {[CAN_BE_MENDED] = "can be mended",
                                            [CAN_BE_PARTLY_MENDED] = "can be partly mended",
                                            [STAYS_UNMENDED] = "stays unmended"};
    const struct fix *fix = fault->fix;
    const enum prospect prospect = fault_prospect(fault);
    const char *const words =
        prospect == STAYS_UNMENDED && fault->judgement.obstacle == OBSTACLE_OPT_IN
            ? "opt-in"
            : prospects[prospect];
    const int columns = 4 + widest_id() + 2 + 12 + 2 + (int)strlen(prospects[CAN_BE_PARTLY_MENDED]);
    printf(" %c%c ", fault->judgement.presence == FAULT_POSSIBLE ? '?' : ' ',
           marks_imports && fault->is_imported ? '*' : ' ');
    if (columns <= text_width())
        printf("%-*s  %-12s  ", widest_id(), fix->id, harm_name(fix->harm));
    else
        printf("%s\n      %s, ", fix->id, harm_name(fix->harm));
    printf("%s%s%s\n", cli_colour(prospect == CAN_BE_MENDED ? COLOUR_GREEN : COLOUR_YELLOW), words,
           cli_colour(COLOUR_NONE));
    if (has_rival(survey, fault->library))
        text_print(6, 6, "%s, in %s", fix->summary, fault->library->title);
    else
        text_print(6, 6, "%s", fix->summary);
}

static void print_faults(const struct survey *survey, const struct faults *faults)
{
    const bool marks_imports = faults->imported && faults->shown > faults->imported;
    bool has_possible = false;
    putchar('\n');
    for (const struct fault *fault = faults->items; fault < faults->items + faults->count; fault++)
        if (fault->is_shown) {
            print_fault(survey, fault, marks_imports);
            has_possible |= fault->judgement.presence == FAULT_POSSIBLE;
        }
    if (faults->shown < faults->count)
        text_print(2, 2, "--all shows %zu more.", faults->count - faults->shown);
    if (marks_imports)
        text_print(2, 5, "*: it imports some form of an affected call");
    if (has_possible)
        text_print(
            2, 5,
            "?: only some builds or machines have this fault: run `mpimend selftest` to find out");
}

static bool has_mpi(const struct survey *survey)
{
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        if (found->library.api == API_MPI)
            return true;
    return false;
}

void survey_print(const struct survey *survey, bool shows_all)
{
    struct faults faults = faults_of(survey, shows_all);
    text_heading(survey->target);
    if (survey->is_incomplete)
        text_print(2, 2, "It may have faults that scan cannot see: read the warnings below.");
    else if (survey->libraries && !faults.count)
        text_print(2, 2, "No known fault.");
    if (faults.count) {
        print_counts(survey, &faults);
        print_faults(survey, &faults);
    }
    if (survey->libraries) {
        putchar('\n');
        text_heading("Libraries");
    }
    for (const struct found_library *found = survey->libraries; found; found = found->next)
        text_print(2, 6, "%s: %s%s", found->library.title, found->path,
                   found->is_optional ? " (through Open MPI's components)" : "");
    if (!survey->libraries || (survey->is_program && !has_mpi(survey)))
        text_print(2, 2,
                   "No MPI%s found. scan cannot see what is loaded later, as Python loads mpi4py. "
                   "Scan that plug-in, or the MPI library itself.",
                   survey->libraries ? "" : ", OpenSHMEM, libfabric or UCX");
    for (const struct note *warning = survey->warnings; warning; warning = warning->next)
        text_print(2, 6, "warning: %s", warning->text);
    if (faults.count)
        advice_print(survey, &faults);
    free(faults.items);
}
