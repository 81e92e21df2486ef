/* fi_av_set returns -FI_EINVAL for one end unset, and for more members than the set holds.
 *
 * fix: av-set-invalid
 * ranks: 1
 * fails by: crash
 * fails on: libfabric-2.6.0
 * also fails on: libfabric-1.22.0
 */
#include "av_fixture.h"

enum { PEERS = 8 };

int main(void)
{
#ifndef ANY_RELEASE
    if (fi_version() < FI_VERSION(1, 22)) {
        puts("SETUP before 1.22, what goes wrong here is a part of av-set-empty");
        return 2;
    }
#endif
    struct fi_av_set_attr impossible[] = {
        {.count = 4, .start_addr = 0, .end_addr = FI_ADDR_NOTAVAIL, .stride = 1},
        {.count = 4, .start_addr = FI_ADDR_NOTAVAIL, .end_addr = 3, .stride = 1},
        {.count = 4, .start_addr = 0, .end_addr = 4, .stride = 1},
        {.count = 4, .start_addr = 2, .end_addr = 2, .stride = 0},
        {.count = 0, .start_addr = 0, .end_addr = 3, .stride = 0},
        {.count = 0, .start_addr = 0, .end_addr = 100000, .stride = 1},
    };
    struct fixture fixture = open_av(FI_AV_TABLE, PEERS);
    add_peers(&fixture, PEERS);
    for (size_t i = 0; i < sizeof impossible / sizeof *impossible; i++) {
        struct fid_av_set *set;
        const int error = fi_av_set(fixture.av, &impossible[i], &set, NULL);
        if (error != -FI_EINVAL) {
            printf("FAIL case %zu gave %d\n", i, error);
            return 1;
        }
    }
    /* A set that was left open would keep the address vector busy. */
    const int error = fi_close(&fixture.av->fid);
    puts(error ? "FAIL the address vector is still in use" : "PASS");
    return error != 0;
}
