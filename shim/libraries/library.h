/* The library behind each API: what it is, and whether it has started. */
#pragma once

#include "shim/loader/symbol.h"
#include "shim/settings/stack_record.h"

#define VERSION(major, minor, patch) ((major)*1000000u + (minor)*1000u + (patch))
#define VERSION_FORMAT "%u.%u.%u"
#define VERSION_PARTS(version) (version) / 1000000, (version) / 1000 % 1000, (version) % 1000

/* A library is of a kind when it has all of that kind's bits. */
enum library_kind {
    LIBRARY_UNKNOWN = 0,
    LIBRARY_OPEN_MPI = 1 << 0,
    LIBRARY_MPICH = 1 << 1,
    LIBRARY_MPICH_CH3 = LIBRARY_MPICH | 1 << 2,
    LIBRARY_MPICH_CH4 = LIBRARY_MPICH | 1 << 3,
    LIBRARY_MPICH_CH4_UCX = LIBRARY_MPICH_CH4 | 1 << 4,
    LIBRARY_MPICH_CH4_OFI = LIBRARY_MPICH_CH4 | 1 << 5,
    LIBRARY_OPAL = 1 << 6, /* Open MPI's libopen-pal, with Open MPI's version */
    LIBRARY_OSHMEM = 1 << 7,
    LIBRARY_LIBFABRIC = 1 << 8,
    LIBRARY_UCP = 1 << 9,
    LIBRARY_UCT = 1 << 10,

    /* These are no library's lineage, but its vendor. Their ranges count the vendor's releases. */
    LIBRARY_INTEL_MPI = 1 << 11,
    LIBRARY_MVAPICH = 1 << 12,
};

enum library_state {
    LIBRARY_UNSEEN,
    LIBRARY_FOREIGN,  /* we cannot speak its ABI, and pass everything through */
    LIBRARY_LOADED,   /* before its start, and after its stop */
    LIBRARY_STARTING, /* it runs, and the fixes get ready */
    LIBRARY_RUNNING,
};

struct library;

/* How to look into a library without calling it. `mpimend scan` does the same with its files. */
struct library_reader {
    /* These two also search the libraries that it needs. A shorter variable gives NULL. */
    bool (*defines)(const struct library *library, const char *name);
    const void *(*variable)(const struct library *library, const char *name, size_t size);

    /* As object_binds_late. */
    bool (*binds_late)(const struct library *library, const char *pattern);
};

struct library {
    enum api api;
    enum library_kind kind;   /* its lineage: whose code and ABI it has */
    bool is_vendors;          /* it has a banner of its own, and no version of that lineage */
    enum library_kind vendor; /* if we have run this release of the vendor's */
    unsigned vendor_version;
    unsigned version;
    bool is_prerelease;          /* of that version, and so older than it */
    bool is_debug_build;         /* of Open MPI, whose objects then have a longer header */
    struct stack_record *record; /* of an MPI that we do not know, or NULL */
    const struct library_reader *reader;
    char title[96]; /* "MPICH 4.0.2, ch4:ucx" */
    struct object object;
    search_list search_list;
};

/* What shim/libraries/ knows of one API. */
struct api_facts {
    const char *name;
    const struct api_calls *calls;
    const char *anchor; /* a name that the library defines, and no profiler, stub or we */
    int absent_error;   /* what a function returns when nothing is behind it */

    /* Fill in kind, version and title. False if we cannot speak its ABI. */
    bool (*identify)(struct library *library);

    /* Whether it was started behind our back. NULL for a library that needs no start. */
    bool (*is_running)(void);

    /* Whether this other object is a part of the library. NULL if even calls from the library
     * itself count as the program's. */
    bool (*has_component)(const struct object *object);
};

extern const struct api_facts mpi_facts, opal_facts, shmem_facts, fabric_facts, ucp_facts,
    uct_facts;

const struct api_facts *api_facts(enum api api);

const char *library_kind_name(enum library_kind kind);
enum api library_kind_api(enum library_kind kind);

/* "4.1.2rc1, and so on" as VERSION(4, 1, 2); 0 if the text starts with no version. */
unsigned version_parse(const char *text);

/* Set the version from such a text, and whether it is a pre-release. */
void library_set_version(struct library *library, const char *text);

/* Set the vendor and its version from such a text, if that is a release that we have run. */
void library_set_vendor(struct library *library, enum library_kind vendor, const char *text);

/* Fill in what a part of Open MPI is. `ident` is its version string, which a site may have
 * replaced by any text with --with-ident-string. */
void open_mpi_describe(struct library *library, enum library_kind kind, const char *ident);
bool open_mpi_is_debug_build(const struct library *library);

/* Whether we have read this release's history. On any other, `auto` follows its record, and
 * the ranges of its vendor. */
bool library_is_known(const struct library *library);

static inline bool library_is(const struct library *library, enum library_kind kind)
{
    return (library->kind & kind) == kind;
}

/* The library that we mend for an API, or NULL. A process has at most one: the first that it
 * calls. Any other is passed through. */
const struct library *library_of(enum api api);
enum library_state library_state(enum api api);

/* False if its state was not `from`. */
bool library_change_state(enum api api, enum library_state from, enum library_state to);

/* Whether this object is the first of its API, and so the one that we mend. */
bool library_claim(enum api api, const struct object *object);

/* Find out what the claimed object is; NULL if we cannot speak its ABI. No thread waits for
 * another, which may be waiting for the loader. Several may do this at once, with the same results.
 */
struct library *library_identify(enum api api, const struct object *object);

/* Takes it over. From now on, library_of gives this library or another thread's copy of it. */
void library_publish(struct library *library);

/* Its own function, past us and any profiler; NULL if it has none of that name. */
any_fn library_function(const struct library *library, const char *name);

/* Its variable, where the executable's copy if there is one; NULL if it has none of that name. */
void *library_variable(const struct library *library, const char *name);

/* The address of a name in one of the MPI's components, which it has loaded globally or has built
 * in; or 0. */
uintptr_t library_component_symbol(const char *name);

/* After a dlclose: if the library is gone, call `release` and forget it. */
void library_forget_if_unloaded(enum api api, void (*release)(enum api));

/* The error for a call that has nothing behind it. */
int library_lacks(const struct symbol *symbol);
