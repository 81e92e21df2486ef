#pragma once

#include "patches/datatype/support/unpack/shape.h"
#include "patches/datatype/support/unpack/walk.h"

/* How to unpack a convertor's next fragments: by one of these or, for lack of memory, neither. */
struct guide {
    struct shape *shape;       /* lives until Open MPI destroys the datatype */
    struct bookmark *bookmark; /* is this convertor's alone */
};

/* Many datatypes are made for one message, and compiling would cost them more than it saves. So the
 * first message is walked for as long as that is quick. Any thread may call this. */
struct guide cached_guide(const struct opal_layout *layout, const struct opal_convertor *convertor);
