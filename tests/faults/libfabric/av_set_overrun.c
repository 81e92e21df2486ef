/* A set's `count` is only what the program expects. A full set takes another member or refuses it
 * with -FI_ENOMEM, and writes to no other memory.
 *
 * fix: av-set-overrun
 * ranks: 1
 * fails by: crash
 * fails on: libfabric-1.15.2
 * healthy on: debian-libfabric
 * also healthy on: libfabric-1.22.0 libfabric-2.6.0
 */
#include "av_fixture.h"

enum { PEERS = 64, SETS = 32 };

int main(void)
{
    struct fixture fixture = open_av(FI_AV_TABLE, PEERS);
    add_peers(&fixture, PEERS);
    struct fid_av_set *all = open_range(&fixture, PEERS, 0, PEERS - 1), *sets[SETS];
    for (int i = 0; i < SETS; i++)
        sets[i] = open_range(&fixture, 1, 0, 0);

    uint64_t expected[SETS];
    for (int i = 0; i < SETS; i++) {
        int error = i % 2 ? fi_av_set_union(sets[i], all) : 0;
        for (fi_addr_t addr = 1; i % 2 == 0 && addr < PEERS && !error; addr++)
            error = fi_av_set_insert(sets[i], addr);
        expected[i] = error == -FI_ENOMEM ? 1 : UINT64_MAX;
    }
    for (int i = 0; i < SETS; i++) {
        if (drain(sets[i]) != expected[i] || fi_close(&sets[i]->fid) != 0) {
            printf("FAIL set %d was overwritten\n", i);
            return 1;
        }
    }
    puts("PASS");
    return 0;
}
