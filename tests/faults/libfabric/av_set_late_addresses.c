/* A range holds addresses that joined the address vector after an earlier set was made.
 *
 * fix: av-set-late-addresses
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-libfabric
 * idle on: libfabric-1.22.0
 * also fails on: libfabric-1.15.2
 * also idle on: libfabric-2.6.0
 */
#include "av_fixture.h"

#include <inttypes.h>

int main(void)
{
    struct fixture fixture = open_av(FI_AV_TABLE, 8);
    add_peers(&fixture, 4);
    open_range(&fixture, 4, 0, 3);
    add_peers(&fixture, 4);
    const uint64_t members = drain(open_range(&fixture, 4, 2, 5));
    if (members != 0x3c) {
        printf("FAIL the range 2 to 5 holds %#" PRIx64 " for 0x3c\n", members);
        return 1;
    }
    puts("PASS");
    return 0;
}
