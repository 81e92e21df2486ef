/* Cases that pass are cheap, and a job is dear. So one job tries the subsets of a case's features,
 * from the smallest up, and the first that fails is the answer. */
#include "cli/selftest/deep_shrink.h"

#include <string.h>

enum { MOST_CANDIDATES = 160, MOST_CHECKS = 4 };

struct search {
    struct manners *manners;
    const struct trial *original;
    int checks; /* of candidates in jobs of their own */
    struct trial found;
};

/* All subsets of each size while there is room, and last the whole set. */
static size_t list_subsets(struct deep_case base, unsigned features, struct deep_case *candidates)
{
    const unsigned fixed = base.features;
    size_t count = 0;
    for (int size = 0; size < __builtin_popcount(features); size++)
        for (unsigned subset = 0; subset != features; subset = (subset - features) & features)
            if (__builtin_popcount(subset) == size && count < MOST_CANDIDATES - 1) {
                base.features = fixed | subset;
                candidates[count++] = base;
            }
    base.features = fixed | features;
    candidates[count++] = base;
    return count;
}

static bool has_culprit(const struct outcome *outcome, const struct trial *original)
{
    return strcmp(outcome->culprit, trial_evidence(original)->culprit) == 0;
}

static bool search_job(struct search *search, unsigned ranks, unsigned job_features)
{
    const struct trial *original = search->original;
    const enum verdict verdict = trial_verdict(original);
    struct manner *manner =
        verdict == VERDICT_MENDED ? &search->manners->bare : &search->manners->mended;
    struct deep_case candidates[MOST_CANDIDATES];
    struct outcome outcomes[MOST_CANDIDATES];
    const size_t count =
        list_subsets((struct deep_case){original->which.number, ranks, job_features},
                     trial_evidence(original)->features & ~(unsigned)JOB_FEATURES, candidates);

    /* Each size of job gets its own share of the checks. */
    search->checks = 0;
    for (size_t next = 0, done; next < count && search->checks < MOST_CHECKS; next += done) {
        done = job_run(manner, &(struct job){.cases = candidates + next, count - next}, outcomes);
        for (size_t i = 0; i < done && search->checks < MOST_CHECKS; i++) {
            if (!is_failure(&outcomes[i]) || !has_culprit(&outcomes[i], original))
                continue;
            search->checks++;
            search->found = trial_run_alone(search->manners, &candidates[next + i]);
            if (trial_verdict(&search->found) == verdict &&
                has_culprit(trial_evidence(&search->found), original))
                return true;
        }
    }
    return false;
}

struct trial trial_shrink(struct manners *manners, const struct trial *original)
{
    enum { MOST_TRIED_RANKS = 4 };
    struct search search = {manners, original, .checks = 0};
    const unsigned job_features = trial_evidence(original)->features & JOB_FEATURES;
    const unsigned most = original->which.ranks;
    for (unsigned ranks = most > 1 ? 2 : 1; ranks <= most; ranks++) {
        if (ranks > MOST_TRIED_RANKS)
            ranks = most;
        if (search_job(&search, ranks, 0) ||
            (job_features && search_job(&search, ranks, job_features)))
            return search.found;
    }
    return *original;
}
