/* The forms of a call: blocking, non-blocking or persistent, and with int or large counts. */
#pragma once

#include "deep/support/case.h"

#include <mpi.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION == 4
#include <mpi-ext.h>
#endif

/* Open MPI 5.0 has most calls of MPI-4, and says that it is MPI-3.1. */
#if MPI_VERSION >= 4 || (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5)
#define HAS_MPI_4_CALLS true
#define MPI_4(function) function
#else
#define HAS_MPI_4_CALLS false
#define MPI_4(function) form_is_absent
#endif

#if MPI_VERSION >= 4
#define HAS_LARGE_COUNTS true
#define SIZED(function, ...) (form_is_large ? function##_c(__VA_ARGS__) : function(__VA_ARGS__))
#else
#define HAS_LARGE_COUNTS false
#define SIZED(function, ...) function(__VA_ARGS__)
#endif

#if HAS_MPI_4_CALLS
#define HAS_PERSISTENT_COLLECTIVES true
#define PERSISTENT(name) MPI_##name##_init
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define HAS_PERSISTENT_COLLECTIVES true
#define PERSISTENT(name) MPIX_##name##_init
#else
#define HAS_PERSISTENT_COLLECTIVES false
#define PERSISTENT(name) form_is_absent
#endif

/* Expands PERSISTENT or MPI_4 before SIZED pastes to it. */
#define SIZED_AS(function, ...) SIZED(function, __VA_ARGS__)

/* A collective in the form that the case has drawn. */
#define COLLECTIVE(Name, name, request, ...)                               \
    (form == FORM_BLOCKING      ? SIZED(MPI_##Name, __VA_ARGS__)           \
     : form == FORM_NONBLOCKING ? SIZED(MPI_I##name, __VA_ARGS__, request) \
                                : SIZED_AS(PERSISTENT(Name), __VA_ARGS__, MPI_INFO_NULL, request))

enum form { FORM_BLOCKING, FORM_NONBLOCKING, FORM_PERSISTENT };

extern enum form form;
extern bool form_is_large;

void form_reset(void);

/* Draws one up to the last, and gives the name that a call such as "Bcast" has in it. */
const char *form_draw(const char *call, enum form last);
void form_draw_size(void);

/* The array as the form takes it: of int, or of MPI_Count or MPI_Aint. */
const void *form_array(const int *numbers, int count);

/* Stands in for what the headers lack. A case that needs it is not run. */
int form_is_absent(const void *first, ...);
