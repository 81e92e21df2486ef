#include "cli/scan/faults.h"

#include "cli/scan/imports.h"

/* One release may be installed twice, as it is for two ABIs. */
static bool is_listed(const struct faults *faults, const struct fault *fault)
{
    for (const struct fault *at = faults->items; at < faults->items + faults->count; at++)
        if (at->fix == fault->fix && strcmp(at->library->title, fault->library->title) == 0)
            return true;
    return false;
}

static void add_fix(struct faults *faults, const struct survey *survey, size_t index,
                    bool shows_all)
{
    for (const struct found_library *found = survey->libraries; found; found = found->next) {
        struct fault fault = {all_fixes[index], &found->library, found->judgements[index], false,
                              false};
        if (fault.judgement.presence < FAULT_POSSIBLE || is_listed(faults, &fault))
            continue;
        fault.is_imported = imports_reach(survey->imports, fault.fix);
        fault.is_shown = fault.is_imported || shows_all;
        faults->items = cli_resize(faults->items, (faults->count + 1) * sizeof fault);
        faults->items[faults->count++] = fault;
        faults->imported += fault.is_imported;
        faults->shown += fault.is_shown;
    }
}

struct faults faults_of(const struct survey *survey, bool shows_all)
{
    struct faults faults = {.items = cli_allocate(sizeof *faults.items)};
    for (enum harm harm = HARM_WRONG_RESULT; harm <= HARM_ERROR; harm++)
        for (size_t i = 0; all_fixes[i]; i++)
            if (all_fixes[i]->harm == harm)
                add_fix(&faults, survey, i, shows_all || json_object_size(survey->imports) == 0);
    return faults;
}

enum prospect fault_prospect(const struct fault *fault)
{
    if (fault->judgement.obstacle == OBSTACLE_JOB_WIDE)
        return fault->fix->is_partial ? CAN_BE_PARTLY_MENDED : CAN_BE_MENDED;
    if (fault->judgement.mode != FIX_ACTIVE)
        return STAYS_UNMENDED;
    return fault->judgement.obstacle ? CAN_BE_PARTLY_MENDED : CAN_BE_MENDED;
}
