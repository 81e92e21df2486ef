/* fi_av_set_intersect and fi_av_set_diff keep the members that their names promise.
 *
 * fix: av-set-algebra
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-libfabric
 * also fails on: libfabric-1.15.2 libfabric-1.22.0 libfabric-2.6.0
 */
#include "av_fixture.h"

#include <inttypes.h>

enum { PEERS = 8 };

int main(void)
{
    struct fixture fixture = open_av(FI_AV_TABLE, PEERS);
    add_peers(&fixture, PEERS);
    struct fid_av_set *both = open_range(&fixture, PEERS, 0, 3);
    struct fid_av_set *rest = open_range(&fixture, PEERS, 0, 3);
    struct fid_av_set *two_then_zero = open_range(&fixture, PEERS, 2, 2);
    MUST(fi_av_set_insert(two_then_zero, 0));

    MUST(fi_av_set_intersect(both, two_then_zero));
    MUST(fi_av_set_diff(rest, two_then_zero));
    const uint64_t in_both = drain(both), in_rest = drain(rest);
    if (in_both != 0x5 || in_rest != 0xa) {
        printf("FAIL intersect kept %#" PRIx64 " for 0x5, diff %#" PRIx64 " for 0xa\n", in_both,
               in_rest);
        return 1;
    }
    puts("PASS");
    return 0;
}
