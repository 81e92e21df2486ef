/* What an ofi_rxm address set looks like inside. */
#include "shim/libraries/abi/av_set.h"

#include <malloc.h>

/* A set's collective address is that of the member which follows those in struct av_set. */
bool av_set_is_known(struct fid_av_set *set)
{
    fi_addr_t collective;
    return set->ops->addr && set->ops->addr(set, &collective) == 0 &&
           collective == (uintptr_t)(av_set_of(set) + 1);
}

bool av_set_has(const struct av_set *set, fi_addr_t addr)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->members[i] == addr)
            return true;
    return false;
}

size_t av_set_allocated(const struct av_set *set)
{
    return malloc_usable_size(set->members) / sizeof *set->members;
}

enum av_range av_range_kind(const struct fi_av_set_attr *attr)
{
    if (attr->start_addr == FI_ADDR_NOTAVAIL || attr->end_addr == FI_ADDR_NOTAVAIL)
        return attr->start_addr == attr->end_addr ? AV_RANGE_UNSET : AV_RANGE_ONE_END;
    if (attr->start_addr > attr->end_addr)
        return AV_RANGE_FINITE;
    if (attr->stride == 0)
        return AV_RANGE_ENDLESS;
    const fi_addr_t last = attr->end_addr - (attr->end_addr - attr->start_addr) % attr->stride;
    return last + attr->stride < last ? AV_RANGE_ENDLESS : AV_RANGE_FINITE;
}

uint64_t av_range_members(const struct fi_av_set_attr *attr)
{
    if (av_range_kind(attr) != AV_RANGE_FINITE || attr->start_addr > attr->end_addr)
        return 0;
    return (attr->end_addr - attr->start_addr) / attr->stride + 1;
}
