/* The life of a collective in each form: several in flight, restarts, and handles freed early. */
#pragma once

#include "deep/support/forms.h"

struct rounds {
    /* Draws the buffers of one instance of the call. */
    void *(*make)(void);
    /* Gives them the data of this key, and says what is to come of it. */
    void (*fill)(void *instance, uint64_t key);
    void (*call)(void *instance, MPI_Request *request);
    /* Frees any handle other than the datatypes and the communicator. May be NULL. */
    void (*free_handles)(void);
};

/* Draws the form of a collective such as "Bcast", and gives its name. */
const char *rounds_draw_form(const char *call);

void rounds_run(const struct rounds *rounds);

enum { MOST_IN_FLIGHT = 3 };

int in_flight_draw(void);
int repeats_draw(void);

/* Whether to free the datatypes now, while requests use them. */
bool frees_early(void);
