/* Which MPI this is. */
#include "functions/mpi.h"
#include "shim/libraries/library.h"

#include <stdio.h>

/* The largest MPI_MAX_LIBRARY_VERSION_STRING of any ABI. */
enum { BANNER_ROOM = 8192 };

/* An error in every ABI, and the one that mpi4py turns into NotImplementedError: what a Python
 * program gets without us for a name that its MPI lacks, and may catch to do without. */
enum { ERROR_UNAVAILABLE = -1431655766 };

static const char *after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? found + strlen(label) + strspn(found + strlen(label), " \t") : "";
}

static int line_length(const char *text)
{
    return (int)strcspn(text, ",\n");
}

static enum library_kind mpich_kind(const char *device)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(device, "\n"), device);
    if (strncmp(name, "ch3", 3) == 0)
        return LIBRARY_MPICH_CH3;
    if (strncmp(name, "ch4", 3) != 0)
        return LIBRARY_MPICH;
    return LIBRARY_MPICH_CH4 | (strstr(name, "ucx") ? LIBRARY_MPICH_CH4_UCX : 0) |
           (strstr(name, "ofi") ? LIBRARY_MPICH_CH4_OFI : 0);
}

/* Intel's, Cray's and MVAPICH all descend from MPICH. The first two name no device, and are ch4. */
static void describe_vendors(struct library *library, const char *banner)
{
    static const char mvapich[] = "MVAPICH Version:", intel[] = "Intel(R) MPI Library";
    const char *cray = strstr(banner, "CRAY MPICH");
    const bool is_mvapich = strncmp(banner, mvapich, strlen(mvapich)) == 0;
    const bool is_intel = strncmp(banner, intel, strlen(intel)) == 0;
    const char *title = is_mvapich ? after(banner, mvapich) : cray ? cray : banner;
    library->is_vendors = true;
    snprintf(library->title, sizeof library->title, "%s%.*s", is_mvapich ? "MVAPICH " : "",
             line_length(title), title);
    if (!library->reader || !library->reader->defines(library, "MPIR_Dup_fn"))
        return;
    library->kind = is_intel || cray ? LIBRARY_MPICH_CH4 : mpich_kind(after(banner, " Device:"));
    if (is_intel)
        library_set_vendor(library, LIBRARY_INTEL_MPI, after(banner, intel));
    else if (is_mvapich && library_is(library, LIBRARY_MPICH_CH4))
        library_set_vendor(library, LIBRARY_MVAPICH, title);
}

void mpi_describe(struct library *library, const char *banner)
{
    static const char open_mpi[] = "Open MPI v", mpich[] = "MPICH Version:";
    if (strncmp(banner, open_mpi, strlen(open_mpi)) == 0) {
        const char *version = after(banner, open_mpi);
        library->kind = LIBRARY_OPEN_MPI;
        library_set_version(library, version);
        snprintf(library->title, sizeof library->title, "Open MPI %.*s", line_length(version),
                 version);
    } else if (strncmp(banner, mpich, strlen(mpich)) == 0) {
        const char *version = after(banner, mpich), *device = after(banner, "MPICH Device:");
        library->kind = mpich_kind(device);
        library_set_version(library, version);
        snprintf(library->title, sizeof library->title, "MPICH %.*s (%.*s)", line_length(version),
                 version, line_length(device), device);
    } else {
        describe_vendors(library, banner);
    }
}

static bool identify(struct library *library)
{
    char banner[BANNER_ROOM + 1] = "";
    int length;
    if (!mpi_abi_load(library) || mpi_Get_library_version(banner, &length) != MPI_SUCCESS)
        return false;
    mpi_describe(library, banner);
    library->is_debug_build = open_mpi_is_debug_build(library);
    if (!library_is_known(library))
        library->record = stack_record_find(library->object.path);
    return true;
}

/* Open MPI's components. Its language bindings are not: they make the program's calls. */
static bool has_component(const struct object *object)
{
    static const char prefixes[][12] = {"mca_", "libmca_", "liboshmem."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(object_file_name(object), prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

bool world_exists(void)
{
    int initialized = 0, finalized = 0;
    mpi_Initialized(&initialized);
    mpi_Finalized(&finalized);
    return initialized && !finalized;
}

const struct api_facts mpi_facts = {
    .name = "MPI",
    .calls = &mpi_calls,
    .anchor = "PMPI_Get_library_version",
    .absent_error = ERROR_UNAVAILABLE,
    .identify = identify,
    .is_running = world_exists,
    .has_component = has_component,
};
