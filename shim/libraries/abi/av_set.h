/* The address sets of libfabric's ofi_rxm provider. */
#pragma once

#include "functions/fabric.h"
#include "shim/libraries/library.h"

#include <rdma/fi_errno.h>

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

/* What start_addr, end_addr and stride ask for. */
enum av_range {
    AV_RANGE_UNSET,   /* both ends are FI_ADDR_NOTAVAIL */
    AV_RANGE_ONE_END, /* just one is */
    AV_RANGE_ENDLESS, /* the stride never leads past the end */
    AV_RANGE_FINITE,  /* with no members, if the start is past the end */
};

enum av_range av_range_kind(const struct fi_av_set_attr *attr);
uint64_t av_range_members(const struct fi_av_set_attr *attr);
