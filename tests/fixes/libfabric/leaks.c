/* Whole fabrics, with sets made and refused, come and go. The heap must end as large as it was. */
#include "../../faults/libfabric/av_fixture.h"

#include <malloc.h>

enum { PEERS = 8, ROUNDS = 200 };

static void one_round(void)
{
    struct fixture fixture = open_av(FI_AV_TABLE, PEERS);
    add_peers(&fixture, PEERS);
    struct fi_av_set_attr empty = {.start_addr = FI_ADDR_NOTAVAIL, .end_addr = FI_ADDR_NOTAVAIL};
    struct fi_av_set_attr too_many = {.end_addr = 1000, .stride = 1};
    struct fid_av_set *all = open_range(&fixture, 0, 0, PEERS - 1), *set;
    MUST(fi_av_set(fixture.av, &too_many, &set, NULL) == -FI_EINVAL ? 0 : -FI_EOTHER);
    MUST(fi_av_set(fixture.av, &empty, &set, NULL));
    MUST(fi_av_set_insert(set, 1));
    MUST(fi_av_set_diff(all, set));
    MUST(fi_close(&set->fid));
    MUST(fi_close(&all->fid));
    MUST(fi_close(&fixture.av->fid));
    MUST(fi_close(&fixture.domain->fid));
    MUST(fi_close(&fixture.fabric->fid));
    fi_freeinfo(fixture.info);
}

static size_t heap_after_rounds(void)
{
    for (int i = 0; i < ROUNDS; i++)
        one_round();
    return mallinfo2().uordblks;
}

int main(void)
{
    /* The smallest block is 32 bytes, so less than that a round is the allocator's own drift. */
    const size_t warm = heap_after_rounds(), later = heap_after_rounds();
    if (later >= warm + (size_t)ROUNDS * 16) {
        printf("FAIL the heap grew by %zu bytes in %d rounds\n", later - warm, ROUNDS);
        return 1;
    }
    puts("PASS");
    return 0;
}
