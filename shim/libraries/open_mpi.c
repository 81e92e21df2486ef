/* Which release and build of Open MPI a library is a part of. */
#include "shim/libraries/library.h"

#include <stdio.h>
#include <string.h>

/* The start of mca_base_component_t. */
struct component {
    int interface[3];
    char project[16];
    unsigned major, minor, patch;
};

/* libopen-pal always has this component built in. */
static unsigned built_version(const struct library *library)
{
    const struct component *component =
        library->reader->variable(library, "mca_installdirs_env_component", sizeof *component);
    return component && strncmp(component->project, "opal", sizeof component->project) == 0
               ? VERSION(component->major, component->minor, component->patch)
               : 0;
}

bool open_mpi_is_debug_build(const struct library *library)
{
    static const uint64_t magic = 0xdeafbeeddeafbeed; /* OPAL_OBJ_MAGIC_ID */
    const void *object = library->reader->variable(library, "opal_datatype_int4", sizeof magic);
    return object && memcmp(object, &magic, sizeof magic) == 0;
}

void open_mpi_describe(struct library *library, enum library_kind kind, const char *ident)
{
    const char *name = kind == LIBRARY_OPAL ? "Open MPI's OPAL" : library_kind_name(kind);
    const unsigned built = built_version(library);
    library->kind = kind;
    library->is_debug_build = open_mpi_is_debug_build(library);
    library_set_version(library, ident ? ident : "");
    if (!built || built == library->version) {
        snprintf(library->title, sizeof library->title, "%s %s", name,
                 ident ? ident : "of an unknown version");
        return;
    }
    /* Then only the banner of a loaded libmpi tells a pre-release. */
    const struct library *mpi = library_of(API_MPI);
    library->version = built;
    library->is_prerelease = mpi && mpi->version == built && mpi->is_prerelease;
    snprintf(library->title, sizeof library->title, "%s " VERSION_FORMAT, name,
             VERSION_PARTS(built));
}
