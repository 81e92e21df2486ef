#include "patches/libfabric/support/ranges.h"

/* A start past the end is how libfabric itself asks for no members. */
int av_set_open_empty(const struct av_set_open_call *call, const struct step *next)
{
    struct fi_av_set_attr attr = *call->attr;
    attr.start_addr = attr.stride = 1;
    attr.end_addr = 0;
    struct av_set_open_call empty = *call;
    empty.attr = &attr;
    return pass_on(&empty, next);
}

/* From 1.16 the limit is recorded, but where depends on how the library was configured. An insert
 * into a set that seems one short of `members` tells whether the limit allows them. */
static bool has_room(struct av_set *empty, uint64_t members)
{
    if (library_of(API_FABRIC)->version < VERSION(1, 16, 0))
        return members <= av_set_allocated(empty);
    empty->count = members - 1;
    return fi_av_set_insert(&empty->public, FI_ADDR_NOTAVAIL) != -FI_ENOMEM;
}

static bool exceeds_default_room(const struct av_set_open_call *call, const struct step *next)
{
    struct fid_av_set *set;
    struct av_set_open_call trial = *call;
    trial.set = &set;
    if (av_set_open_empty(&trial, next) != 0)
        return false;
    const bool exceeds =
        av_set_is_known(set) && !has_room(av_set_of(set), av_range_members(call->attr));
    fi_close(&set->fid);
    return exceeds;
}

bool av_set_is_impossible(const struct av_set_open_call *call, const struct step *next)
{
    if (!call->attr || !call->set)
        return true;
    const enum av_range kind = av_range_kind(call->attr);
    if (kind == AV_RANGE_ONE_END || kind == AV_RANGE_ENDLESS)
        return true;
    const uint64_t members = av_range_members(call->attr);
    if (call->attr->count > 0)
        return members > call->attr->count;
    return members > 0 && exceeds_default_room(call, next);
}
