#include "shim/catalogue/judge.h"

#include "shim/settings/settings.h"

static enum presence presence_in(const struct range *range, const struct library *library)
{
    /* A reproducer that passes on one host does not show that a vendor's MPI lacks the fault. */
    if (library->is_vendors)
        return range->library == library->vendor && library->vendor_version >= range->since &&
                       (!range->fixed_in || library->vendor_version < range->fixed_in)
                   ? FAULT_PRESENT
                   : FAULT_UNKNOWN;
    if (range->library & (LIBRARY_INTEL_MPI | LIBRARY_MVAPICH))
        return FAULT_ABSENT;
    /* A library that does not say which device it has may be of a range's narrower kind. */
    if (!library_is(library, range->library) && (range->library & library->kind) != library->kind)
        return FAULT_ABSENT;
    if (!library_is_known(library))
        return FAULT_UNKNOWN;
    const unsigned version = library->version;
    const bool is_fixed =
        range->fixed_in &&
        (version > range->fixed_in || (version == range->fixed_in && !library->is_prerelease));
    if (version < range->since || is_fixed)
        return FAULT_ABSENT;
    if (!library_is(library, range->library))
        return FAULT_UNKNOWN;
    return version == range->since && library->is_prerelease ? FAULT_POSSIBLE : FAULT_PRESENT;
}

static const struct range *likeliest_range(const struct fix *fix, const struct library *library)
{
    const struct range *likeliest = fix->affects;
    for (const struct range *range = fix->affects; range->library; range++)
        if (presence_in(range, library) > presence_in(likeliest, library))
            likeliest = range;
    return likeliest;
}

enum presence fault_presence(const struct fix *fix, const struct library *library)
{
    if (fix->scope == SCOPE_SOURCE || fix_api(fix) != library->api)
        return FAULT_ABSENT;
    if (stack_record_has(library->record, fix->id))
        return FAULT_PRESENT;
    const enum presence presence = presence_in(likeliest_range(fix, library), library);
    return presence == FAULT_PRESENT && fix->probe ? FAULT_POSSIBLE : presence;
}

static bool is_met(const struct need *need, const struct library *library)
{
    if (!library_is(library, need->only_on))
        return true;
    return library_is(library, need->library) && library->version >= need->since &&
           (!need->before || library->version < need->before) &&
           (!need->known_release || library_is_known(library) ||
            (need->or_vendors & library->vendor)) &&
           (!need->vendors_only || library->is_vendors) &&
           (!need->release_build || !library->is_debug_build) &&
           (!need->function || library->reader->defines(library, need->function)) &&
           (!need->inner_call || library->reader->binds_late(library, need->inner_call)) &&
           (!need->holds || need->holds(library));
}

static const char *unmet_need(const struct fix *fix, const struct library *library, bool for_part)
{
    for (const struct need *need = fix->needs; need && need->otherwise; need++)
        if (need->is_for_part == for_part && !is_met(need, library))
            return need->otherwise;
    return NULL;
}

static struct judgement held_back(enum presence presence, bool watches, enum obstacle obstacle)
{
    static const char reasons[][96] = {
        [OBSTACLE_JOB_WIDE] = "the fix must act on every rank, and MPIMEND_ALL_RANKS is not on",
        [OBSTACLE_OPT_IN] = "the fix is opt-in, and its toggle is not set",
        [OBSTACLE_TURNED_OFF] = "a setting turns the fix off",
        [OBSTACLE_NO_FIX] = "no preload can mend it safely",
        [OBSTACLE_UNKNOWN_LIBRARY] = "mpimend does not know this library",
    };
    if (presence == FAULT_ABSENT)
        return (struct judgement){0};
    if (presence == FAULT_UNKNOWN && obstacle != OBSTACLE_TURNED_OFF)
        obstacle = OBSTACLE_UNKNOWN_LIBRARY;
    return (struct judgement){presence,
                              watches && presence != FAULT_UNKNOWN ? FIX_WATCHING : FIX_OFF,
                              obstacle, reasons[obstacle]};
}

static struct judgement by_settings(const struct fix *fix, const struct library *library,
                                    enum presence presence)
{
    const struct settings *given = settings();
    const enum toggle own = settings_toggle(fix->id);
    const enum toggle toggle = own == TOGGLE_UNSET ? given->fix : own;
    const struct judgement active = {.presence = presence, .mode = FIX_ACTIVE};
    if (fix->scope == SCOPE_UNMENDED)
        return held_back(presence, toggle != TOGGLE_OFF && given->check != CHECK_OFF,
                         OBSTACLE_NO_FIX);
    if (toggle == TOGGLE_OFF || fix->scope == SCOPE_SOURCE)
        return held_back(presence, false, OBSTACLE_TURNED_OFF);
    if (fix->opt_in && own == TOGGLE_UNSET)
        return held_back(presence, given->check != CHECK_OFF, OBSTACLE_OPT_IN);
    if (own == TOGGLE_ON)
        return active;
    if (fix_is_job_wide_on(fix, library) && !given->all_ranks)
        return held_back(presence, true, OBSTACLE_JOB_WIDE);
    if (toggle == TOGGLE_ON && library_is_known(library))
        return active;
    if (presence < FAULT_POSSIBLE)
        return held_back(presence, false, OBSTACLE_UNKNOWN_LIBRARY);
    return !library->record && likeliest_range(fix, library)->is_opt_in
               ? held_back(presence, false, OBSTACLE_OPT_IN)
               : active;
}

struct judgement fix_judge(const struct fix *fix, const struct library *library,
                           enum presence presence)
{
    struct judgement plan = by_settings(fix, library, presence);
    if (plan.obstacle == OBSTACLE_UNKNOWN_LIBRARY && library->vendor)
        plan.reason = "mpimend does not know whether this library has the fault";
    const bool could_act = plan.mode == FIX_ACTIVE || plan.obstacle == OBSTACLE_JOB_WIDE ||
                           plan.obstacle == OBSTACLE_OPT_IN;
    const char *reason = could_act ? unmet_need(fix, library, false) : NULL;
    if (reason)
        return judgement_refused(plan, OBSTACLE_NEED, reason);
    if (plan.mode != FIX_ACTIVE)
        return plan;
    reason = unmet_need(fix, library, true);
    if (reason)
        return (struct judgement){presence, FIX_ACTIVE, OBSTACLE_NEED, reason};
    if (fix->has_job_wide_part && !fix_has_all_ranks(fix))
        return (struct judgement){
            presence, FIX_ACTIVE, OBSTACLE_JOB_WIDE,
            "a part of the fix must act on every rank, and MPIMEND_ALL_RANKS is not on"};
    return fix->is_partial ? (struct judgement){presence, FIX_ACTIVE, OBSTACLE_LIMITS, fix->limits}
                           : plan;
}

struct judgement judgement_refused(struct judgement judgement, enum obstacle obstacle,
                                   const char *reason)
{
    const bool warns = judgement.mode != FIX_OFF && judgement.presence >= FAULT_POSSIBLE;
    return (struct judgement){judgement.presence, warns ? FIX_REFUSED : FIX_OFF, obstacle, reason};
}

enum fix_state judgement_state(struct judgement judgement)
{
    if (judgement.presence == FAULT_ABSENT)
        return STATE_NOT_AFFECTED;
    if (judgement.presence == FAULT_UNKNOWN)
        return STATE_UNKNOWN;
    if (judgement.mode != FIX_ACTIVE)
        return STATE_UNMENDED;
    return judgement.obstacle ? STATE_PARTLY_MENDED : STATE_MENDED;
}

const char *state_name(enum fix_state state)
{
    static const char names[][16] = {
        [STATE_NOT_AFFECTED] = "not affected",
        [STATE_MENDED] = "mended",
        [STATE_PARTLY_MENDED] = "partly mended",
        [STATE_UNMENDED] = "unmended",
        [STATE_UNKNOWN] = "unknown",
    };
    return names[state];
}

bool judgement_is_safe(struct judgement judgement)
{
    return judgement.presence == FAULT_ABSENT ||
           (judgement.mode == FIX_ACTIVE && judgement.obstacle != OBSTACLE_NEED);
}
