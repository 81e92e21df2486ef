/* What the rules need to know of a datatype. */
#pragma once

#include "checks/handle_cache.h"
#include "checks/named_types.h"
#include "checks/signature.h"

struct type_facts {
    mpi_count size, extent;
    mpi_count first, length; /* the true lower bound and extent */
    enum type_group group;
    bool dense;                 /* no gap within the true extent */
    struct signature signature; /* with MPIMEND_CHECK=collective only */
};

struct type_slot {
    slot_owner owner;
    struct type_facts facts;
};

extern HIDDEN struct type_slot type_slots[SLOTS];

static inline const struct type_facts *type_facts_known(mpi_type type)
{
    struct type_slot *slot = &type_slots[slot_index(type)];
    return LIKELY(slot_is_of(&slot->owner, type)) ? &slot->facts : NULL;
}

const struct type_facts *type_facts_learn(mpi_type type, struct type_facts *spare);

/* NULL if the type is null, invalid or not committed. The facts may lie in `spare`. */
static inline const struct type_facts *type_facts(mpi_type type, struct type_facts *spare)
{
    const struct type_facts *known = type_facts_known(type);
    return known ? known : type_facts_learn(type, spare);
}
