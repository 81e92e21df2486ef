#include "deep/support/view.h"

#include "deep/support/guard.h"

#include <stdio.h>
#include <unistd.h>

struct view view_draw(const struct team *team, const struct motif *motif, int amount,
                      enum sharing sharing)
{
    const uint64_t owner = sharing == VIEWS_UNRELATED ? (uint64_t)team->rank : 0;
    struct type_wish wish = {motif, {key_of("filetype", owner)}, .for_file = true};
    struct view view = {team, motif->elements[0], .start = roll_for("start", owner, 3)};
    const int depth = !draws(FEATURE_DERIVED, 70) ? 0 : draws(FEATURE_NESTED, 50) ? 2 : 1;
    /* A library takes a system call or two for each piece, so the pieces are not too many. */
    int motifs = divisor_draw(&wish.dice, amount);
    if (amount > 200 && motifs * motifs < amount)
        motifs = amount / motifs;
    view.filetype = type_draw(&wish, motifs, depth);
    if (sharing == VIEWS_INTERLEAVED && team->size > 1) {
        view.stagger = view.filetype->ub / motif->size;
        view.filetype = type_resized(view.filetype, 0, view.filetype->ub * team->size);
    }
    tell("the view starts at byte %ld, with the filetype %s",
         (view.start + team->rank * view.stagger) * motif->size, view.filetype->text);
    return view;
}

long view_slot(const struct view *view, int rank, long offset)
{
    return view->start + rank * view->stagger +
           type_offset(view->filetype, offset) / view->element->extent;
}

long view_end(const struct view *view, long slots)
{
    long offset = 0;
    while (view_slot(view, view->team->rank, offset) < slots)
        offset++;
    return offset;
}

static void create(const struct view *view, long slots, const struct data *data)
{
    const size_t size = (size_t)(slots * view->element->extent);
    unsigned char *bytes = allocate(size);
    for (long slot = 0; slot < slots; slot++)
        element_store(view->element, bytes + slot * view->element->extent,
                      data_at(data, view->element, slot));
    FILE *file = fopen(view->path, "w");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        journal_give_up(ENTRY_LACKS, "room for a file in the work folder");
}

/* A library may ignore any of them. */
static MPI_Info hints_draw(bool is_collective)
{
    static const struct hint {
        const char *key, *value;
    } hints[] = {
        {"cb_buffer_size", "4096"},     {"cb_nodes", "2"},
        {"romio_cb_read", "enable"},    {"romio_cb_write", "enable"},
        {"romio_ds_read", "disable"},   {"romio_ds_write", "disable"},
        {"ind_rd_buffer_size", "1024"}, {"romio_no_indep_rw", "true"},
    };
    MPI_Info info;
    MPI_Info_create(&info);
    for (int i = 0; i < COUNT_OF(hints) - !is_collective; i++)
        if (draws(FEATURE_HINTS, 30) && roll(hints[i].key, 2)) {
            tell("the file has the hint %s=%s", hints[i].key, hints[i].value);
            MPI_Info_set(info, hints[i].key, hints[i].value);
        }
    return info;
}

void view_open(struct view *view, long slots, struct data data, bool is_writable,
               bool is_collective)
{
    /* The time that opening takes shows how slow the file system is. */
    enum { SECONDS_TO_OPEN = 1, SLACK = 10 };
    const double start = processor_seconds();
    guard_allow(SECONDS_TO_OPEN);

    /* No name is used twice in a folder, since NFS remembers what a name has meant. */
    const struct team *team = view->team;
    long id = getpid();
    MPI_Bcast(&id, 1, MPI_LONG, 0, team->comm);
    view->path = text_of("data.%d.%ld.%x", team->leader, id, (unsigned)key_of("path", 0));
    tell("the file has %ld bytes at first", slots * view->element->extent);
    if (team->rank == 0)
        create(view, slots, &data);
    MPI_Barrier(team->comm);

    MPI_Info info = hints_draw(is_collective);
    const int mode = is_writable ? MPI_MODE_RDWR : MPI_MODE_RDONLY;
    journal_blame("MPI_File_open");
    const int result = MPI_File_open(team->comm, view->path, mode, info, &view->file);
    guard_file(result, view->file);
    guard_allow(SLACK * (processor_seconds() - start) - SECONDS_TO_OPEN);
    journal_blame("MPI_File_set_view");
    if (draws(FEATURE_HINTS, 30) && roll("own hints", 2)) {
        tell("MPI_File_set_view gets the result of MPI_File_get_info");
        MPI_Info_free(&info);
        MPI_File_get_info(view->file, &info);
    }
    MPI_File_set_view(view->file,
                      (view->start + team->rank * view->stagger) * view->element->extent,
                      view->element->handle, view->filetype->handle, "native", info);
    journal_blame(NULL);
    MPI_Info_free(&info);
}

void view_close(struct view *view)
{
    MPI_File_close(&view->file);
    MPI_Barrier(view->team->comm);
}
