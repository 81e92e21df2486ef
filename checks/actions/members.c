#include "checks/actions/members.h"

#include "shim/mpi/outsiders.h"

#include <stdio.h>
#include <stdlib.h>

/* Open MPI searches the whole job for each rank that it translates. So in a large job we translate
 * some samples, and go on only if those are not evenly spaced and the search is short. */
enum { SAMPLES = 32, LONGEST_SEARCH = 1 << 24 };

static int sample_rank(int index, int samples, int count)
{
    return samples == count ? index : (int)((int64_t)index * (count - 1) / (samples - 1));
}

/* Returns the translated samples, to be freed, or NULL. */
static int *translate(mpi_group group, mpi_group job, int samples, int count)
{
    int *ranks = calloc((size_t)samples, sizeof *ranks);
    int *translated = calloc((size_t)samples, sizeof *translated);
    for (int i = 0; ranks && i < samples; i++)
        ranks[i] = sample_rank(i, samples, count);
    if (!ranks || !translated ||
        mpi_Group_translate_ranks(group, samples, ranks, job, translated) != MPI_SUCCESS) {
        free(translated);
        translated = NULL;
    }
    free(ranks);
    return translated;
}

static void read_samples(struct members *members, mpi_group group, mpi_group job, int samples)
{
    int *translated = translate(group, job, samples, members->count);
    if (!translated)
        return;
    const int second = samples > 1 ? sample_rank(1, samples, members->count) : 0;
    bool are_ours = true, are_even = true;
    members->first = translated[0];
    members->stride = second ? (translated[1] - translated[0]) / second : 1;
    members->hash = (uint64_t)members->count;
    for (int i = 0; i < samples; i++) {
        are_ours &= translated[i] >= 0;
        are_even &= translated[i] == members->first + (int64_t)members->stride *
                                                          sample_rank(i, samples, members->count);
        members->hash = (members->hash + (uint32_t)translated[i] + 1) * 0x9e3779b97f4a7c15U;
        members->hash ^= members->hash >> 32;
    }
    members->is_known = are_ours && (are_even || samples == members->count);
    if (members->is_known && !are_even)
        members->table = translated;
    else
        free(translated);
}

struct members members_of(mpi_group group)
{
    struct members members = {0};
    mpi_group job;
    int job_size = 0;
    mpi_Group_size(group, &members.count);
    if (members.count > 0 && group_of_job(&job)) {
        mpi_Group_size(job, &job_size);
        const bool is_short = (int64_t)members.count * job_size <= LONGEST_SEARCH;
        const bool is_small = members.count <= SAMPLES || job_size <= 32 * SAMPLES;
        read_samples(&members, group, job, is_small ? members.count : SAMPLES);
        if (!members.is_known && !is_small && is_short)
            read_samples(&members, group, job, members.count);
        mpi_Group_free(&job);
    }
    mpi_Group_free(&group);
    return members;
}

int member_at(const struct members *members, int rank)
{
    if (!members->is_known || rank < 0 || rank >= members->count)
        return -1;
    return members->table ? members->table[rank] : members->first + members->stride * rank;
}

static void add_run(struct rank_list *list, int first, int last, int stride)
{
    char run[40];
    const size_t length = (size_t)snprintf(run, sizeof run,
                                           first == last ? "%d"
                                           : stride == 1 ? "%d-%d"
                                                         : "%d-%d:%d",
                                           first, last, stride);
    for (const char *at = list->text; (at = strstr(at, run)); at++)
        if ((at == list->text || at[-1] == ',') && (!at[length] || at[length] == ','))
            return;
    list->is_spoilt |= first < 0 || list->length + length + 2 > sizeof list->text;
    if (!list->is_spoilt)
        list->length +=
            (size_t)snprintf(list->text + list->length, sizeof list->text - list->length, "%s%s",
                             list->length ? "," : "", run);
}

void rank_list_add(struct rank_list *list, int rank)
{
    add_run(list, rank, rank, 1);
}

void rank_list_add_all(struct rank_list *list, const struct members *members)
{
    list->is_spoilt |= members->count > 0 && !members->is_known;
    for (int start = 0, end = 0; start < members->count && !list->is_spoilt; start = end + 1) {
        const int first = member_at(members, start);
        const int stride = start + 1 < members->count ? member_at(members, start + 1) - first : 1;
        for (end = start; end + 1 < members->count &&
                          member_at(members, end + 1) - member_at(members, end) == stride;)
            end++;
        if (end == start + 1 && abs(stride) != 1)
            end = start;
        const int last = member_at(members, end);
        add_run(list, stride > 0 ? first : last, stride > 0 ? last : first, abs(stride));
    }
}
