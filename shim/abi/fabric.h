/* The address sets of libfabric's ofi_rxm provider. */
#pragma once

#include "calls/fabric.h"
#include "shim/library.h"

#include <rdma/fi_errno.h>

/* Whoever hooks a call that has no symbol lists this too, which finds it from an open fabric. */
#define FOLLOW_FABRICS ON_FAMILY(fabric_open, fabric_follow)
fabric_open_hook fabric_follow;

/* Whether an address vector that we follow was opened as FI_AV_MAP. */
bool av_is_map(const struct fid_av *av);

/* The start of libfabric's struct util_av_set, unchanged since 1.10. */
struct av_set {
    struct fid_av_set public;
    struct fid_av *av;
    fi_addr_t *members; /* from calloc; a member's index is its rank in a collective */
    size_t count;
    uint64_t flags;
};

/* Whether a set has that layout. Hooks on av_set_change see no other. */
bool av_set_is_known(struct fid_av_set *set);

static inline struct av_set *av_set_of(const struct fid_av_set *set)
{
    return (struct av_set *)set;
}

bool av_set_has(const struct av_set *set, fi_addr_t addr);

/* How many members fit in a set's array, which releases before 1.16 do not record. */
size_t av_set_allocated(const struct av_set *set);

/* The `prepare` of a fix that reads a range. */
const char *av_set_needs_ranges(const struct library *library);

/* What start_addr, end_addr and stride ask for. */
enum av_range {
    AV_RANGE_UNSET,   /* both ends are FI_ADDR_NOTAVAIL */
    AV_RANGE_ONE_END, /* just one is */
    AV_RANGE_ENDLESS, /* the stride never leads past the end */
    AV_RANGE_FINITE,  /* with no members, if the start is past the end */
};

enum av_range av_range_kind(const struct fi_av_set_attr *attr);
uint64_t av_range_members(const struct fi_av_set_attr *attr);

/* Passes the call on for a set with the same room and no members. */
int av_set_open_empty(const struct av_set_open_call *call, const struct step *next);

/* Whether fi_av_set owes this call -FI_EINVAL. May open and close a set, to learn its room. */
bool av_set_is_impossible(const struct av_set_open_call *call, const struct step *next);
