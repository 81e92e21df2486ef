/* A thread's call, as the watch for hangs keeps it and tells of it. */
#pragma once

#include "checks/actions/action.h"
#include "checks/actions/roster.h"
#include "checks/findings/script_line.h"

#include <sys/types.h>

enum { MOST_REQUESTS = 128 };

/* All of it is a copy. A program may leave a call by longjmp or an exception, and free its arrays.
 */
struct waiting {
    struct action action;
    struct script_thread *script;
    struct roster ending; /* of the object that the call frees, whose record may be gone already */
    int request_count;
    mpi_request requests[MOST_REQUESTS]; /* as cells */
};

struct hang {
    struct waiting waiting;
    struct script_line script;
    pid_t thread;
    long long serial; /* within the process */
    bool is_polling;
    bool has_other_threads; /* that may call MPI */
};

static inline bool frees_its_object(const struct symbol *symbol)
{
    return symbol->family == FAMILY_comm_end || symbol->function == CALL_Win_free ||
           symbol->function == CALL_File_close;
}

/* The kind of the action's object. */
enum object_kind object_kind_of(const struct symbol *symbol);

/* These call no MPI. The first reads debug information, so no lock may be held. */
void hang_tell(const struct hang *hang);
void hang_tell_end(const struct hang *hang, int64_t milliseconds);
