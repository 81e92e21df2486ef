/* model SEED STEPS: random set calls, each held against a model of fi_av_set(3). */
#include "../../faults/libfabric/av_fixture.h"

#include <inttypes.h>

enum { PEERS = 16, SETS = 4 };

struct model {
    fi_addr_t members[PEERS];
    size_t count, room;
    struct fid_av_set *real;
};

/* No call reads a set, so this looks inside. collective.c shows the same order from outside. */
struct inside {
    struct fid_av_set public;
    struct fid_av *av;
    const fi_addr_t *members;
    size_t count;
};

static unsigned short seed[3];
static struct fixture fixture;
static bool room_is_a_limit; /* from 1.16; before, a set takes more than its count */
static char last_call[128];

static size_t below(size_t bound)
{
    return (size_t)nrand48(seed) % bound;
}

static bool has(const struct model *set, fi_addr_t addr)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->members[i] == addr)
            return true;
    return false;
}

static int append(struct model *set, fi_addr_t addr)
{
    if (room_is_a_limit && set->count == set->room)
        return -FI_ENOMEM;
    if (has(set, addr))
        return -FI_EINVAL;
    set->members[set->count++] = addr;
    return 0;
}

static void keep(struct model *set, struct model source, bool if_in_source)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++)
        if (has(&source, set->members[i]) == if_in_source)
            set->members[kept++] = set->members[i];
    set->count = kept;
}

static int fill(struct model *set, const struct fi_av_set_attr *attr)
{
    if (attr->start_addr == FI_ADDR_NOTAVAIL || attr->end_addr == FI_ADDR_NOTAVAIL)
        return attr->start_addr == attr->end_addr ? 0 : -FI_EINVAL;
    for (fi_addr_t addr = attr->start_addr; addr <= attr->end_addr; addr += attr->stride) {
        if (set->count == set->room)
            return -FI_EINVAL;
        set->members[set->count++] = addr;
    }
    return 0;
}

static fi_addr_t any_end(void)
{
    return below(3) == 0 ? FI_ADDR_NOTAVAIL : below(fixture.peers);
}

static bool reopen(struct model *set)
{
    struct fi_av_set_attr attr = {.count = below(2) * below(PEERS + 1)};
    attr.start_addr = any_end();
    attr.end_addr = any_end();
    attr.stride = below(4);
    snprintf(last_call, sizeof last_call, "open %zu from %" PRId64 " to %" PRId64 " by %" PRIu64,
             attr.count, (int64_t)attr.start_addr, (int64_t)attr.end_addr, attr.stride);
    struct model fresh = {.room = attr.count ? attr.count : PEERS};
    const struct fi_av_set_attr asked = attr;
    const int error = fi_av_set(fixture.av, &attr, &fresh.real, &fixture);
    if (error != fill(&fresh, &asked) || attr.start_addr != asked.start_addr ||
        attr.end_addr != asked.end_addr || attr.stride != asked.stride)
        return false;
    if (error)
        return true;
    MUST(fi_close(&set->real->fid));
    *set = fresh;
    return set->real->fid.context == &fixture;
}

/* Makes one call, and says whether it returned what the model does. */
static bool step(struct model *set, const struct model *source)
{
    enum { UNION, INTERSECT, DIFF, REMOVE, OPEN, INSERT };
    static const char *const names[] = {"union", "intersect", "diff", "remove", "open", "insert"};
    const size_t roll = below(12), call = roll < INSERT ? roll : INSERT;
    const fi_addr_t addr = below(fixture.peers);
    snprintf(last_call, sizeof last_call, "%s", names[call]);
    int error = 0;
    switch (call) {
    case UNION:
        for (size_t i = 0; i < source->count && !error; i++)
            error = has(set, source->members[i]) ? 0 : append(set, source->members[i]);
        return fi_av_set_union(set->real, source->real) == error;
    case INTERSECT:
        keep(set, *source, true);
        return fi_av_set_intersect(set->real, source->real) == 0;
    case DIFF:
        keep(set, *source, false);
        return fi_av_set_diff(set->real, source->real) == 0;
    case REMOVE:
        error = has(set, addr) ? 0 : -FI_EINVAL;
        keep(set, (struct model){.members = {addr}, .count = 1}, false);
        return fi_av_set_remove(set->real, addr) == error;
    case OPEN:
        return reopen(set);
    default:
        return fi_av_set_insert(set->real, addr) == append(set, addr);
    }
}

static bool matches(const struct model *set)
{
    const struct inside *real = (const struct inside *)set->real;
    return real->count == set->count &&
           memcmp(real->members, set->members, set->count * sizeof *set->members) == 0;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    seed[1] = (unsigned short)strtoul(argv[1], NULL, 10);
    const unsigned long steps = strtoul(argv[2], NULL, 10);
    room_is_a_limit = fi_version() >= FI_VERSION(1, 16);
    fixture = open_av(FI_AV_TABLE, PEERS);
    add_peers(&fixture, PEERS / 2);

    struct model sets[SETS];
    for (size_t i = 0; i < SETS; i++)
        sets[i] = (struct model){.room = PEERS, .real = open_range(&fixture, PEERS, 1, 0)};
    for (unsigned long done = 0; done < steps; done++) {
        if (done == steps / 2)
            add_peers(&fixture, PEERS / 2);
        struct model *set = &sets[below(SETS)];
        bool right = step(set, &sets[below(SETS)]);
        for (size_t i = 0; i < SETS; i++)
            right = right && matches(&sets[i]);
        if (!right) {
            printf("FAIL at step %lu: %s\n", done, last_call);
            return 1;
        }
    }
    for (size_t i = 0; i < SETS; i++)
        MUST(fi_close(&sets[i].real->fid));
    MUST(fi_close(&fixture.av->fid));
    puts("PASS");
    return 0;
}
