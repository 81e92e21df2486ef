#include "shim/catalogue/announce.h"

#include "shim/catalogue/registry.h"
#include "shim/support/job.h"
#include "shim/support/log.h"

/* Each of the first ranks records every fix. A later one records its first call that would have
 * gone wrong and its first that was guarded, which bounds the log of a large job. */
enum { RANKS_IN_FULL = 256 };

static void record(const struct fix *fix, enum sight sight)
{
    static const struct {
        char effect[8], words[64];
    } texts[] = {
        [SIGHT_RISK] = {"guarded", "guarded a call that might have gone wrong"},
        [SIGHT_FAULT] = {"wrong", "corrected a call that would have gone wrong"},
        [SIGHT_NONE] = {"unseen", "acts inside the library, and cannot see which calls it mends"},
    };
    log_event("first-mend",
              LOG_FIELDS(LOG_TEXT("fix", fix->id), LOG_TEXT("effect", texts[sight].effect)),
              "%s %s%s%s", fix->id, texts[sight].words, job_id() ? ", in job " : "",
              job_id() ? job_id() : "");
}

void announce_first_mend(const struct fix *fix)
{
    static atomic_bool has_recorded[SIGHT_NONE];
    /* Where the fix is forced on, the library may well have been right. */
    const enum sight sight =
        fix->sight == SIGHT_FAULT && registry_judgement(fix).presence == FAULT_PRESENT ? SIGHT_FAULT
                                                                                       : SIGHT_RISK;
    if (!atomic_exchange(&has_recorded[sight], true) || job_rank() < RANKS_IN_FULL)
        record(fix, sight);
}

static void announce_active(const struct fix *fix, struct judgement judgement,
                            const struct log_field *fields)
{
    if (!judgement.reason)
        log_event("active", fields, "%s is active", fix->id);
    else if (judgement.reason == fix->limits)
        log_event("active", fields,
                  "%s is active, and mends a part of the fault: see `mpimend list %s`", fix->id,
                  fix->id);
    else
        log_event("active", fields, "%s is active, and mends a part of the fault: %s", fix->id,
                  judgement.reason);
}

static void announce(const struct fix *fix, const char *title)
{
    const struct judgement judgement = registry_judgement(fix);
    const bool is_first_rank = job_rank() <= 0;
    const struct log_field *fields = LOG_FIELDS(
        LOG_TEXT("fix", fix->id), LOG_TEXT("state", state_name(judgement_state(judgement))),
        LOG_TEXT("reason", judgement.reason ? judgement.reason : ""));
    const bool is_active = judgement.mode == FIX_ACTIVE;
    if (is_active && log_is_verbose())
        announce_active(fix, judgement, fields);
    if (is_active && fix->sight == SIGHT_NONE && log_keeps_records() && is_first_rank)
        record(fix, SIGHT_NONE);
    if (judgement.obstacle == OBSTACLE_NEED) {
        if (log_is_verbose() || (is_first_rank && (fix_is_asked_for(fix) || log_keeps_records())))
            log_event("inactive", fields, "%s cannot act on %s%s: %s", fix->id, title,
                      is_active ? " in full" : "", judgement.reason);
    } else if (!is_active && judgement.presence >= FAULT_POSSIBLE && log_is_verbose()) {
        log_event("note", fields, "%s is not active%s: %s", fix->id,
                  judgement.mode == FIX_WATCHING ? ", and only warns of its fault" : "",
                  judgement.reason);
    }
}

void announce_fixes(const struct library *library)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == library->api)
            announce(all_fixes[i], library->title);
}
