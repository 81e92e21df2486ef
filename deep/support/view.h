/* A file of one type of element, and a rank's view of it. Plain C writes and reads the file. */
#pragma once

#include "deep/support/data.h"
#include "deep/support/datatype.h"
#include "deep/support/team.h"

/* How the views of a team's ranks lie in the file. */
enum sharing { VIEWS_INTERLEAVED, VIEWS_EQUAL, VIEWS_UNRELATED };

struct view {
    const struct team *team;
    const struct element *element;
    const struct type *filetype;
    long start, stagger; /* the displacement of rank r is start + r * stagger, in elements */
    const char *path;
    MPI_File file;
};

/* A filetype holds a divisor of `amount` elements. */
struct view view_draw(const struct team *team, const struct motif *motif, int amount,
                      enum sharing sharing);

/* Where in the file, in elements, a rank sees this offset. Unrelated views know only their own. */
long view_slot(const struct view *view, int rank, long offset);

/* How many of this rank's offsets lie within a file of so many elements. */
long view_end(const struct view *view, long slots);

/* Collective. The file first gets so many elements of the data. */
void view_open(struct view *view, long slots, struct data data, bool is_writable,
               bool is_collective);

/* Collective. It returns on rank 0 when all have closed the file, which is then that rank's to read
 * and remove. */
void view_close(struct view *view);
