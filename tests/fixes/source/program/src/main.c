/* Prints every form of comparison, for every pair of four handles. */
#include "../include/net/link.h"

#include <stdio.h>

#define SHOW(comparison) printf("%d ", comparison)

static ptl_handle_ct_t counter_of(const ptl_md_t *md)
{
    return md->ct_handle;
}

static void types(ptl_handle_any_t x, const ptl_handle_any_t y)
{
    ptl_handle_ct_t ct = x;
    ptl_handle_eq_t eq = x;
    ptl_handle_le_t le = x;
    ptl_handle_md_t md = y;
    ptl_handle_me_t me = y;
    ptl_handle_ni_t ni = y;
    slot own = y;
    SHOW(x == y);
    SHOW(ct != md);
    SHOW(me == eq);
    SHOW(le != ni);
    SHOW(own == x);
}

static void constants(ptl_handle_any_t x)
{
    SHOW(x == PTL_INVALID_HANDLE);
    SHOW(PTL_INVALID_HANDLE != x);
    SHOW(x != PTL_CT_NONE);
    SHOW(PTL_EQ_NONE == x);
    SHOW(x == 0);
    SHOW(x != 0);
    SHOW(0 == x);
    SHOW(0 != x);
    SHOW(IS_OPEN(x));
}

static void operands(ptl_handle_any_t x, ptl_handle_any_t y)
{
    struct link link = {.first = x, .slots = {x, y}, .by = {y}, .queues = &y};
    ptl_md_t md = {.eq_handle = x, .ct_handle = y};
    ptl_le_t le = {x};
    ptl_me_t me = {y};
    int next = 0;
    SHOW(link.first == link.by.interface);
    SHOW(link.slots[next++] != *link.queues);
    SHOW(next);
    SHOW(link.slots[x == y] == link.queues[0]);
    SHOW(md.eq_handle == md.ct_handle);
    SHOW(le.ct_handle != me.ct_handle);
    SHOW(counter_of(&md) == x);
    SHOW((x == y) != (x == PTL_CT_NONE));
    SHOW(x != y ? 5 : 7);
    SHOW(link_is_idle(&link));
    SHOW(links_match(&link, &link));
    SHOW(link.queues == &x);
    SHOW(link.queues != 0);
    SHOW(link.retries == 0);
}

int main(void)
{
    for (unsigned x = 0; x < 4; x++) {
        for (unsigned y = 0; y < 4; y++) {
            types(HANDLE(x), HANDLE(y));
            constants(HANDLE(x));
            operands(HANDLE(x), HANDLE(y));
            putchar('\n');
        }
    }
    return 0;
}
