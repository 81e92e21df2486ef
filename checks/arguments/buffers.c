#include "checks/arguments/buffers.h"

#include <inttypes.h>

const struct buffer_names send_names = {"sendbuf",    "sendcount", "sendtype",
                                        "sendcounts", "sdispls",   "sendtypes"};
const struct buffer_names receive_names = {"recvbuf",    "recvcount", "recvtype",
                                           "recvcounts", "rdispls",   "recvtypes"};
const struct buffer_names only_buffer_names = {
    .address = "buf", .count = "count", .type = "datatype"};

void report_negative_count(const struct subject *subject, const char *name, mpi_count count)
{
    misuse(subject, &count_negative, name, PHRASE("%" PRId64, count), "0 or more");
}

void report_bad_buffer(const struct subject *subject, const struct buffer_names *names,
                       const void *address, mpi_count count, mpi_type type)
{
    struct type_facts spare;
    if (count < 0)
        report_negative_count(subject, names->count, count);
    else if (!type || type == MPI_DATATYPE_NULL)
        misuse(subject, &datatype_null, names->type, type ? "MPI_DATATYPE_NULL" : "NULL",
               "a datatype");
    else if (!type_facts(type, &spare))
        misuse(subject, &datatype_uncommitted, names->type,
               PHRASE("the handle %#" PRIxPTR,
                      (uintptr_t)type & UINTPTR_MAX >> mpi_layout.handle_shift),
               "a datatype that MPI_Type_commit has been called on");
    else if (!address)
        misuse(subject, &buffer_null, names->address, "NULL",
               PHRASE("memory for %" PRId64 " of %s", count, type_name(type)));
}

void judge_in_place(const struct subject *subject, const struct buffer_names *names,
                    enum in_place_use use, int root)
{
    if (use == NEVER)
        misuse(subject, &in_place_wrong_buffer, names->address, "MPI_IN_PLACE",
               "a buffer, as this argument never takes MPI_IN_PLACE");
    else if (subject->facts->inter)
        misuse(subject, &in_place_intercomm, names->address, "MPI_IN_PLACE",
               "a buffer, as no call on an intercommunicator takes MPI_IN_PLACE");
    else if (use == AT_ROOT && subject->facts->rank != root)
        misuse(subject, &in_place_off_root, names->address, "MPI_IN_PLACE",
               PHRASE("a buffer, as only the root (%d) may give MPI_IN_PLACE", root));
}

static bool surely_holds(struct region region, uintptr_t byte)
{
    if (region.dense)
        return byte >= region.start && byte < region.end;
    return byte == region.start || byte == region.end - 1;
}

bool regions_collide(struct region a, struct region b)
{
    return regions_cross(a, b) && (surely_holds(a, b.start) || surely_holds(a, b.end - 1) ||
                                   surely_holds(b, a.start) || surely_holds(b, a.end - 1));
}

void judge_overlap(const struct subject *subject, struct region sent, struct region received,
                   const char *remedy)
{
    if (regions_collide(sent, received))
        misuse(subject, &buffers_overlap, "sendbuf",
               PHRASE("%" PRIuPTR " bytes at %#" PRIxPTR ", which overlap the %" PRIuPTR
                      " of recvbuf at %#" PRIxPTR,
                      sent.end - sent.start, sent.start, received.end - received.start,
                      received.start),
               remedy);
}
