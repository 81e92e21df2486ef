/* The names of the libraries, and which of their releases we know. */
#include "shim/libraries/library.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const struct kind_facts {
    enum library_kind kind;
    enum api api;
    char name[24];
    unsigned known_since, unknown_from;
} kinds[] = {
    /* The narrower kinds come first. */
    {LIBRARY_MPICH_CH4_UCX, API_MPI, "MPICH ch4:ucx", VERSION(3, 3, 0), VERSION(5, 1, 0)},
    {LIBRARY_MPICH_CH4_OFI, API_MPI, "MPICH ch4:ofi", VERSION(3, 3, 0), VERSION(5, 1, 0)},
    {LIBRARY_MPICH_CH4, API_MPI, "MPICH ch4", VERSION(3, 3, 0), VERSION(5, 1, 0)},
    {LIBRARY_MPICH_CH3, API_MPI, "MPICH ch3", VERSION(3, 2, 0), VERSION(5, 1, 0)},
    {LIBRARY_MPICH, API_MPI, "MPICH", VERSION(3, 2, 0), VERSION(5, 1, 0)},
    {LIBRARY_INTEL_MPI, API_MPI, "Intel MPI", VERSION(2021, 13, 0), VERSION(2021, 18, 0)},
    {LIBRARY_MVAPICH, API_MPI, "MVAPICH", VERSION(4, 0, 0), VERSION(4, 2, 0)},
    {LIBRARY_OPEN_MPI, API_MPI, "Open MPI", VERSION(3, 1, 0), VERSION(5, 1, 0)},
    {LIBRARY_OPAL, API_OPAL, "Open MPI", VERSION(3, 1, 0), VERSION(5, 1, 0)},
    {LIBRARY_OSHMEM, API_SHMEM, "Open MPI's OpenSHMEM", VERSION(3, 1, 0), VERSION(5, 1, 0)},
    {LIBRARY_LIBFABRIC, API_FABRIC, "libfabric", VERSION(1, 9, 0), VERSION(3, 0, 0)},
    {LIBRARY_UCP, API_UCP, "UCX", VERSION(1, 0, 0), VERSION(2, 0, 0)},
    {LIBRARY_UCT, API_UCT, "UCX", 0, VERSION(2, 0, 0)},
    {LIBRARY_UNKNOWN, API_COUNT, "an unknown library", 0, 0},
};

static const struct kind_facts *facts_of(enum library_kind kind)
{
    const struct kind_facts *facts = kinds;
    while ((kind & facts->kind) != facts->kind)
        facts++;
    return facts;
}

const char *library_kind_name(enum library_kind kind)
{
    return facts_of(kind)->name;
}

enum api library_kind_api(enum library_kind kind)
{
    return facts_of(kind)->api;
}

bool library_is_known(const struct library *library)
{
    const struct kind_facts *facts = facts_of(library->kind);
    return !library->is_vendors && library->version >= facts->known_since &&
           library->version < facts->unknown_from;
}

unsigned version_parse(const char *text)
{
    enum { LAST_YEAR = 2099 }; /* Intel's versions begin with one */
    unsigned parts[3] = {0};
    size_t found = 0;
    while (found < COUNT_OF(parts) && *text >= '0' && *text <= '9') {
        char *end;
        const unsigned long part = strtoul(text, &end, 10);
        if (part > (found == 0 ? LAST_YEAR : 999))
            return 0;
        parts[found++] = (unsigned)part;
        text = *end == '.' ? end + 1 : "";
    }
    return found < 2 ? 0 : VERSION(parts[0], parts[1], parts[2]);
}

/* Another suffix, as in 1.18.2amzn1.0, marks a vendor's build of the release. */
void library_set_version(struct library *library, const char *text)
{
    const char *suffix = text + strspn(text, "0123456789.");
    library->version = version_parse(text);
    library->is_prerelease =
        fnmatch("?([-~])@(a|b|rc|alpha|beta|pre)[0-9]*", suffix, FNM_EXTMATCH) == 0;
}

void library_set_vendor(struct library *library, enum library_kind vendor, const char *text)
{
    struct library release;
    library_set_version(&release, text);
    if (release.is_prerelease || release.version < facts_of(vendor)->known_since ||
        release.version >= facts_of(vendor)->unknown_from)
        return;
    library->vendor = vendor;
    library->vendor_version = release.version;
}
