/* A library's life: it is found, starts, stops and is unloaded. No lock is held on the way. */
#pragma once

#include "calls/mpi.h"
#include "shim/libraries/library.h"

/* Find the library that a search list holds. Returns it if it is the one that we mend. */
const struct library *lifecycle_meet(enum api api, search_list within);

bool lifecycle_is_first_copy(void);

/* A call has come from outside the library. Only then may the log say that its fixes are active. */
void lifecycle_note_program_call(const struct library *library);
bool lifecycle_program_has_called(enum api api);

/* Whether a call to start MPI or OpenSHMEM has come through us. */
bool lifecycle_has_seen_start(void);

/* Whether the library waits for a start, which might not go through us. */
bool lifecycle_may_start_unseen(enum api api);

/* In after_start: whether this is the program's own call to start the library. Only then is it
 * safe to make a communicator, since the program cannot be making one. */
bool lifecycle_is_in_start(void);

/* One of the sessions that are open, or NULL. */
mpi_session lifecycle_session(void);

void lifecycle_after_dlclose(void);

/* On the calls that start and stop a library. */
extern const struct hook lifecycle_hooks[];
