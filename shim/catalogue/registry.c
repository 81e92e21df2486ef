#include "shim/catalogue/registry.h"

#include "shim/support/spelling.h"

#include <pthread.h>

bool fixes_are_counted;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const struct fix *registry_find(const char *id)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (spelling_distance(id, all_fixes[i]->id) == 0)
            return all_fixes[i];
    return NULL;
}

/* With a log, each mended call comes here. So a row's address leads to its last known index. */
struct fix_record *registry_record(const struct fix *fix)
{
    static _Atomic(uint16_t) hints[256];
    _Atomic(uint16_t) *const hint = &hints[(uintptr_t)fix / sizeof *fix % COUNT_OF(hints)];
    uint16_t index = *hint;
    if (all_fixes[index] != fix) {
        for (index = 0; all_fixes[index] != fix;)
            index++;
        *hint = index;
    }
    return &fix_records[index];
}

struct judgement registry_judgement(const struct fix *fix)
{
    pthread_mutex_lock(&lock);
    const struct judgement judgement = registry_record(fix)->judgement;
    pthread_mutex_unlock(&lock);
    return judgement;
}

enum change { IF_FIRST, REPLACE, FORGET };

static void store(const struct fix *fix, struct judgement judgement, enum change change)
{
    struct fix_record *const record = registry_record(fix);
    pthread_mutex_lock(&lock);
    if (change != IF_FIRST || !record->is_judged) {
        record->judgement = judgement;
        record->mode = judgement.mode;
        record->is_judged = change != FORGET;
    }
    pthread_mutex_unlock(&lock);
}

void registry_revise(const struct fix *fix, struct judgement judgement)
{
    store(fix, judgement, REPLACE);
}

static struct judgement judge_and_prepare(const struct fix *fix, const struct library *library)
{
    enum presence presence = fault_presence(fix, library);
    if (presence == FAULT_POSSIBLE && fix->probe)
        presence = fix->probe(library) ? FAULT_PRESENT : FAULT_ABSENT;
    const struct judgement judgement = fix_judge(fix, library, presence);
    const char *refusal =
        judgement.mode == FIX_ACTIVE && fix->prepare ? fix->prepare(library) : NULL;
    return refusal ? judgement_refused(judgement, OBSTACLE_NEED, refusal) : judgement;
}

void registry_decide(const struct library *library)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == library->api)
            store(all_fixes[i], judge_and_prepare(all_fixes[i], library), IF_FIRST);
}

void registry_start(const struct library *library)
{
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        if (fix_api(fix) != library->api)
            continue;
        if (fix->probe && api_facts(library->api)->is_running)
            registry_revise(fix, judge_and_prepare(fix, library));
        const char *refusal =
            registry_mode(i) == FIX_ACTIVE && fix->after_start ? fix->after_start() : NULL;
        if (refusal)
            registry_revise(fix,
                            judgement_refused(registry_judgement(fix), OBSTACLE_NEED, refusal));
    }
}

void registry_release(enum api api)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == api)
            store(all_fixes[i], (struct judgement){0}, FORGET);
}
