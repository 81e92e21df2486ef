/* The library behind each API: what it is, and whether it has started. */
#pragma once

#include "shim/call.h"
#include "shim/object.h"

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
};

enum library_state {
    LIBRARY_UNSEEN,
    LIBRARY_FOREIGN, /* we cannot speak its ABI, and pass everything through */
    LIBRARY_LOADED,
    LIBRARY_STARTING,
    LIBRARY_RUNNING,
    LIBRARY_STOPPED,
};

struct library {
    enum api api;
    enum library_kind kind;
    unsigned version;
    char title[96]; /* "MPICH 4.0.2, ch4:ucx" */
    struct object object;
    scope scope;
};

/* What shim/abi/ knows of one API. */
struct api_facts {
    const char *name;
    const struct api_calls *calls;
    const char *anchor;      /* a name that the library defines, and no profiler, stub or we */
    const char *twin_prefix; /* of the profiling names, or NULL */
    int absent_error;        /* what a function returns when nothing is behind it */

    /* Fill in kind, version and title. False if we cannot speak its ABI. */
    bool (*identify)(struct library *library);

    /* Whether it was started behind our back. NULL for a library that needs no start. */
    bool (*is_running)(void);

    /* Whether this other object is a part of the library. NULL if even calls from the library
     * itself count as the program's. */
    bool (*has_component)(const struct object *object);

    const struct hook *lifecycle; /* the hooks on its start and stop */
};

extern const struct api_facts mpi_facts, opal_facts, shmem_facts, fabric_facts, ucp_facts,
    uct_facts;

const struct api_facts *api_facts(enum api api);

const char *library_kind_name(enum library_kind kind);
enum api library_kind_api(enum library_kind kind);

/* "4.1.2rc1, and so on" as VERSION(4, 1, 2); 0 if the text starts with no version. */
unsigned version_parse(const char *text);

/* Whether we have read this release's history. `auto` leaves every other one alone. */
bool library_is_known(const struct library *library);

static inline bool library_is(const struct library *library, enum library_kind kind)
{
    return (library->kind & kind) == kind;
}

/* The library that we mend for an API, or NULL. A process has at most one: the first that it
 * calls. Any other is passed through. */
const struct library *library_of(enum api api);
enum library_state library_state(enum api api);
void library_set_state(enum api api, enum library_state state);

/* Meet the library that a scope holds. Returns it if it is the one that we mend. */
const struct library *library_meet(enum api api, scope within);

/* Its own function, past us and any profiler; NULL if it has none of that name. */
any_fn library_function(const struct library *library, const char *name);

/* Its variable, where the executable's copy if there is one; NULL if it has none of that name. */
void *library_variable(const struct library *library, const char *name);

/* After a dlclose: let go of the libraries that are gone. */
void library_forget_unloaded(void);
