/* Reading and writing through views: by offset, by a rank's pointer and by the shared pointer. */
#include "deep/families/families.h"
#include "deep/support/company.h"
#include "deep/support/completion.h"
#include "deep/support/message.h"
#include "deep/support/rounds.h"
#include "deep/support/view.h"

#include <stdio.h>

enum pointer { EXPLICIT, INDIVIDUAL, SHARED };
enum timing { AT_ONCE, BY_REQUEST, SPLIT };

static struct transfer {
    bool is_write, is_collective;
    enum pointer pointer;
    enum timing timing;
    struct view view;
    struct buffer *buffer;
    int amount, skipped; /* the access starts at the offset `skipped` */
    long slots;          /* the file's first size, in elements */
} drawn;

/* The call that reads or writes, such as MPI_File_iread_at for (i, _at). */
#define TRANSFER(before, after, ...)                                                       \
    (drawn.is_write ? SIZED(MPI_File_##before##write##after, drawn.view.file, __VA_ARGS__) \
                    : SIZED(MPI_File_##before##read##after, drawn.view.file, __VA_ARGS__))
#define TRANSFER_END(after, ...)                                          \
    (drawn.is_write ? MPI_File_write##after(drawn.view.file, __VA_ARGS__) \
                    : MPI_File_read##after(drawn.view.file, __VA_ARGS__))

static void call_at_once(void *data, int count, MPI_Datatype type, MPI_Status *status)
{
    if (drawn.pointer == EXPLICIT && drawn.is_collective)
        TRANSFER(, _at_all, drawn.skipped, data, count, type, status);
    else if (drawn.pointer == EXPLICIT)
        TRANSFER(, _at, drawn.skipped, data, count, type, status);
    else if (drawn.pointer == INDIVIDUAL && drawn.is_collective)
        TRANSFER(, _all, data, count, type, status);
    else if (drawn.pointer == INDIVIDUAL)
        TRANSFER(, , data, count, type, status);
    else if (drawn.is_collective)
        TRANSFER(, _ordered, data, count, type, status);
    else
        TRANSFER(, _shared, data, count, type, status);
}

static void call_by_request(void *data, int count, MPI_Datatype type, MPI_Status *status)
{
    MPI_Request request;
    if (drawn.pointer == EXPLICIT && drawn.is_collective)
        TRANSFER(i, _at_all, drawn.skipped, data, count, type, &request);
    else if (drawn.pointer == EXPLICIT)
        TRANSFER(i, _at, drawn.skipped, data, count, type, &request);
    else if (drawn.pointer == INDIVIDUAL && drawn.is_collective)
        TRANSFER(i, _all, data, count, type, &request);
    else if (drawn.pointer == INDIVIDUAL)
        TRANSFER(i, , data, count, type, &request);
    else
        TRANSFER(i, _shared, data, count, type, &request);
    complete(1, &request, status);
}

static void call_split(void *data, int count, MPI_Datatype type, MPI_Status *status)
{
    if (drawn.pointer == EXPLICIT) {
        TRANSFER(, _at_all_begin, drawn.skipped, data, count, type);
        TRANSFER_END(_at_all_end, data, status);
    } else if (drawn.pointer == INDIVIDUAL) {
        TRANSFER(, _all_begin, data, count, type);
        TRANSFER_END(_all_end, data, status);
    } else {
        TRANSFER(, _ordered_begin, data, count, type);
        TRANSFER_END(_ordered_end, data, status);
    }
}

/* The ranks take turns at the shared pointer, unless the call orders them. */
static void call(MPI_Status *status)
{
    static void (*const calls[])(void *, int, MPI_Datatype,
                                 MPI_Status *) = {call_at_once, call_by_request, call_split};
    const struct team *team = drawn.view.team;
    const int turns = drawn.pointer == SHARED && !drawn.is_collective ? team->size : 1;
    if (drawn.pointer == INDIVIDUAL)
        MPI_File_seek(drawn.view.file, drawn.skipped, MPI_SEEK_SET);
    else if (drawn.pointer == SHARED)
        MPI_File_seek_shared(drawn.view.file, drawn.skipped, MPI_SEEK_SET);
    for (int turn = 0; turn < turns; turn++) {
        if (turns == 1 || turn == team->rank)
            calls[drawn.timing](drawn.buffer->address, drawn.buffer->count, drawn.buffer->type,
                                status);
        if (turns > 1)
            MPI_Barrier(team->comm);
    }
}

static long first_offset(int rank)
{
    return drawn.skipped + (drawn.pointer == SHARED ? (long)rank * drawn.amount : 0);
}

static struct data old_data(void)
{
    return (struct data){.key = data_key(0, 0)};
}

static struct data new_data(void)
{
    return (struct data){.key = data_key(1, 0)};
}

/* Returns how many elements the call should move. */
static int fill(void)
{
    const int rank = drawn.view.team->rank;
    struct data data = drawn.is_write ? new_data() : old_data();
    long *slots = NEW(long, drawn.amount);
    int present = 0;
    for (int i = 0; i < drawn.amount; i++) {
        slots[i] = view_slot(&drawn.view, rank, first_offset(rank) + i);
        present += slots[i] < drawn.slots;
    }
    data.places = slots;
    if (drawn.is_write) {
        buffer_put(drawn.buffer, 0, drawn.amount, data);
        return drawn.amount;
    }
    if (present < drawn.amount)
        buffer_ignore(drawn.buffer, 0, drawn.amount);
    buffer_expect(drawn.buffer, 0, present, data);
    return present;
}

/* What lies in a hole past the old end is undefined. */
static void check_file(void)
{
    const struct view *view = &drawn.view;
    long slots = drawn.slots;
    for (int rank = 0; drawn.amount && rank < view->team->size; rank++) {
        const long end = view_slot(view, rank, first_offset(rank) + drawn.amount - 1) + 1;
        slots = end > slots ? end : slots;
    }
    struct buffer *image = buffer_draw((struct buffer_wish){
        "the file", drawn.buffer->blocks->type->motif, (int)slots, .is_predefined = true});
    buffer_ignore(image, 0, (int)slots);
    buffer_expect(image, 0, (int)drawn.slots, old_data());
    for (int rank = 0; rank < view->team->size; rank++)
        for (int i = 0; i < drawn.amount; i++)
            buffer_expect_one(image, view_slot(view, rank, first_offset(rank) + i), new_data());

    FILE *file = fopen(view->path, "r");
    if (!file)
        journal_give_up(ENTRY_WRONG, "the file has gone");
    const size_t got = fread(image->address, (size_t)view->element->extent, (size_t)slots, file);
    expect("the file's size in elements", (long)got + (fgetc(file) != EOF), slots);
    fclose(file);
    buffer_check(image);
}

static void check_pointer(void)
{
    MPI_Offset position;
    if (drawn.pointer == INDIVIDUAL) {
        MPI_File_get_position(drawn.view.file, &position);
        expect("the file pointer", position, drawn.skipped + drawn.amount);
    } else if (drawn.pointer == SHARED) {
        MPI_Barrier(drawn.view.team->comm);
        MPI_File_get_position_shared(drawn.view.file, &position);
        expect("the shared file pointer", position, first_offset(drawn.view.team->size));
    }
}

static const char *draw_call(void)
{
    static const char *const suffixes[][2] = {
        {"_at", "_at_all"}, {"", "_all"}, {"_shared", "_ordered"}};
    static const enum pointer pointers[] = {EXPLICIT, EXPLICIT, INDIVIDUAL, INDIVIDUAL, SHARED};
    static const enum timing timings[] = {AT_ONCE, AT_ONCE, AT_ONCE, BY_REQUEST, SPLIT};
    drawn = (struct transfer){.is_write = roll("write", 2),
                              .is_collective = roll("collective", 5) < 3,
                              .pointer = PICK("pointer", pointers),
                              .timing = PICK("timing", timings)};
    if (drawn.timing != AT_ONCE && (!drawn.is_collective || drawn.pointer == SHARED))
        drawn.timing = drawn.is_collective ? SPLIT : BY_REQUEST;
    return text_of("MPI_File_%s%s%s%s", drawn.timing == BY_REQUEST ? "i" : "",
                   drawn.is_write ? "write" : "read", suffixes[drawn.pointer][drawn.is_collective],
                   drawn.timing == SPLIT ? "_begin" : "");
}

/* Enough for the rank that reaches furthest, or only a part of that. */
static void draw_size(void)
{
    const struct team *team = drawn.view.team;
    long end = view_slot(&drawn.view, team->rank, first_offset(team->rank) + drawn.amount) + 1;
    MPI_Allreduce(&end, &drawn.slots, 1, MPI_LONG, MPI_MAX, team->comm);
    if (draws(FEATURE_PAST_END, drawn.is_write ? 50 : 20))
        drawn.slots = drawn.slots * roll("size", 4) / 4;
}

void file_case(void)
{
    const char *name = draw_call();
    form_draw_size();
    /* The holes of a view are whole etypes, which a pair with padding would make awkward. */
    const struct motif *motif = motif_of(element_draw(SORT_ANY & ~SORT_PAIR, 0));
    if (!case_announce(name))
        return;
    const struct team *team = team_draw(false);
    const bool overlap = !drawn.is_write && draws(FEATURE_MIXED_TYPES, 70) && roll("overlap", 3);
    drawn.amount = amount_draw(motif, 32 * world_size, 30);
    drawn.skipped = roll("skips", 2) * roll("skipped", 5);
    drawn.view = view_draw(team, motif, drawn.amount,
                           drawn.pointer == SHARED ? VIEWS_EQUAL
                           : overlap               ? VIEWS_UNRELATED
                                                   : VIEWS_INTERLEAVED);
    drawn.buffer = buffer_draw((struct buffer_wish){.name = "the buffer", motif, drawn.amount});
    tell("the access starts at offset %d", drawn.skipped);
    draw_size();
    const int moved = fill();
    view_open(&drawn.view, drawn.slots, old_data(), drawn.is_write || roll("writable", 2),
              drawn.is_collective);
    company_arrive();

    MPI_Status status;
    call(&status);
    status_check_amount(&status, drawn.buffer->blocks->type, moved);
    buffer_check(drawn.buffer);
    if (drawn.is_write || !draws(FEATURE_PAST_END, 20))
        check_pointer();
    view_close(&drawn.view);
    if (team->rank == 0 && drawn.is_write)
        check_file();
    if (team->rank == 0)
        remove(drawn.view.path);
}
