/* Three ranks' communicators, and the list of findings that a program expects of its calls. */
#pragma once

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static MPI_Comm inter; /* rank 0 faces ranks 1 and 2 */
static MPI_Comm line;  /* 0 - 1 - 2, with MPI_PROC_NULL beyond the ends */
static FILE *expected;

static inline void start(void)
{
    MPI_Comm half;
    char name[32];
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, rank > 0 ? 0 : 1, 0, &inter);
    MPI_Comm_free(&half);
    MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
    snprintf(name, sizeof name, "expected.%d", rank);
    expected = fopen(name, "w");
}

static inline int stop(void)
{
    fclose(expected);
    MPI_Comm_free(&line);
    MPI_Comm_free(&inter);
    return MPI_Finalize();
}

/* `finding` is "RULE ARGUMENT", or NULL for none. */
static inline void expect(const char *call, const char *finding)
{
    if (finding)
        fprintf(expected, "%s %s\n", call, finding);
}

#define CALL(finding, name, ...) (expect(#name, finding), name(__VA_ARGS__))

/* The root argument on `inter` for a root that is rank 1 of the world. */
static inline int inter_root(void)
{
    return (int[]){0, MPI_ROOT, MPI_PROC_NULL}[rank];
}
