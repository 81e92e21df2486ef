/* What the rules need to know of a datatype. */
#pragma once

#include "checks/arguments/named_types.h"
#include "checks/arguments/signature.h"
#include "shim/mpi/object_table.h"

struct type_facts {
    struct record record;
    mpi_count size, extent;
    mpi_count first, length; /* the true lower bound and extent */
    enum type_group group;
    bool dense; /* no gap within the true extent */
    struct signature signature;
};

extern HIDDEN const struct record_type type_facts_type;

/* NULL if the type is null, invalid or not committed. The facts may lie in `spare`. */
static inline const struct type_facts *type_facts(mpi_type type, struct type_facts *spare)
{
    return (const struct type_facts *)record_get(&type_facts_type, type, &spare->record);
}
