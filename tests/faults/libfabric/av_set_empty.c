/* fi_av_set(3): start_addr = end_addr = FI_ADDR_NOTAVAIL with stride 0 makes an empty set, with
 * room for `count` members or, where that is 0, for the provider's default.
 *
 * fix: av-set-empty
 * ranks: 1
 * fails by: wrong-result crash
 * fails on: debian-libfabric
 * also fails on: libfabric-1.15.2
 * healthy on: libfabric-1.22.0
 * also healthy on: libfabric-2.6.0
 */
#include "av_fixture.h"

enum { PEERS = 8 };

static bool starts_empty(const struct fixture *fixture, size_t count, fi_addr_t room)
{
    struct fid_av_set *set;
    struct fi_av_set_attr attr = {
        .count = count, .start_addr = FI_ADDR_NOTAVAIL, .end_addr = FI_ADDR_NOTAVAIL};
    const int error = fi_av_set(fixture->av, &attr, &set, NULL);
    if (error) {
        printf("FAIL fi_av_set: %s (%d)\n", fi_strerror(-error), error);
        return false;
    }
    bool right = drain(set) == 0;
    for (fi_addr_t addr = 0; addr < room; addr++)
        right = right && fi_av_set_insert(set, addr) == 0;
    right = right && drain(set) == (1u << room) - 1;
    MUST(fi_close(&set->fid));
    if (!right)
        printf("FAIL with count %zu, the new set was not empty or refused a member\n", count);
    return right;
}

int main(void)
{
    struct fixture fixture = open_av(FI_AV_TABLE, PEERS);
    add_peers(&fixture, PEERS);
    if (!starts_empty(&fixture, 3, 3) || !starts_empty(&fixture, 0, PEERS))
        return 1;
    puts("PASS");
    return 0;
}
