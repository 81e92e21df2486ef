/* Address sets at their edges: full to the last member, a range of one, a range that asks for
 * nothing, and a union and an intersection of a set with itself.
 *
 * drives: av-set-empty
 * spares: av-set-invalid av-set-overrun av-set-algebra av-set-late-addresses domain-not-opened
 * ranks: 1
 * runs on: libfabric-1.22.0
 */
#include "libfabric/av_fixture.h"

int main(void)
{
    struct fixture fixture = open_av(FI_AV_TABLE, 8);
    struct fi_av_set_attr unset = {
        .count = 1, .start_addr = FI_ADDR_NOTAVAIL, .end_addr = FI_ADDR_NOTAVAIL};
    struct fid_av_set *empty;
    add_peers(&fixture, 8);
    struct fid_av_set *full = open_range(&fixture, 0, 0, 7), *one = open_range(&fixture, 1, 3, 3),
                      *none = open_range(&fixture, 1, 5, 4);
    int wrong = fi_av_set(fixture.av, &unset, &empty, NULL) || fi_av_set_union(one, one) ||
                fi_av_set_intersect(one, one) || fi_av_set_insert(empty, 2);
    for (fi_addr_t addr = 8; addr-- > 0;)
        wrong = wrong || fi_av_set_remove(full, addr);
    wrong = wrong || drain(full) || drain(one) != 1 << 3 || drain(none) || drain(empty) != 1 << 2;
    puts(wrong ? "FAIL" : "PASS");
    return wrong;
}
