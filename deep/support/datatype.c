#include "deep/support/datatype.h"

#include "deep/support/forms.h"

static struct made {
    MPI_Datatype handle;
    struct made *earlier;
} * made;

static MPI_Datatype keep(MPI_Datatype handle)
{
    MPI_Type_commit(&handle);
    struct made *entry = NEW(struct made, 1);
    *entry = (struct made){handle, made};
    made = entry;
    return handle;
}

void types_free(void)
{
    for (; made; made = made->earlier)
        MPI_Type_free(&made->handle);
}

int divisor_draw(struct dice *dice, int number)
{
    int divisors[64] = {1}, count = 1;
    for (int divisor = 2; divisor <= number && divisor < COUNT_OF(divisors); divisor++)
        if (number % divisor == 0)
            divisors[count++] = divisor;
    const int divisor = divisors[dice_roll(dice, count)];
    return dice_roll(dice, 3) || !number ? divisor : number / divisor;
}

static struct type *begin(const struct motif *motif, long length, int combiner)
{
    struct type *type = NEW(struct type, 1);
    *type = (struct type){.motif = motif, .offsets = NEW(MPI_Aint, length), .combiner = combiner};
    return type;
}

static const struct type *finish(struct type *type, const char *text)
{
    type->handle = keep(type->handle);
    type->text = text;
    return type;
}

/* Appends copies of a type to a type map. */
static void place(struct type *type, const struct type *inner, MPI_Aint at, int copies)
{
    for (int copy = 0; copy < copies; copy++, at += type_extent(inner)) {
        if (!type->length || at + inner->lb < type->lb)
            type->lb = at + inner->lb;
        if (!type->length || at + inner->ub > type->ub)
            type->ub = at + inner->ub;
        if (!type->length || at + inner->first < type->first)
            type->first = at + inner->first;
        if (!type->length || at + inner->end > type->end)
            type->end = at + inner->end;
        for (long i = 0; i < inner->length; i++)
            type->offsets[type->length++] = at + inner->offsets[i];
    }
}

static const struct type *predefined(const struct motif *motif, const struct element *element)
{
    struct type *type = begin(motif, 1, MPI_COMBINER_NAMED);
    type->handle = element->handle;
    type->text = element->name;
    type->length = 1;
    type->ub = type->end = element->extent;
    return type;
}

const struct type *type_resized(const struct type *inner, MPI_Aint lb, MPI_Aint extent)
{
    struct type *type = begin(inner->motif, inner->length, MPI_COMBINER_RESIZED);
    place(type, inner, 0, 1);
    type->lb = lb;
    type->ub = lb + extent;
    SIZED(MPI_Type_create_resized, inner->handle, lb, extent, &type->handle);
    return finish(type, text_of("resized(%s, %ld, %ld)", inner->text, (long)lb, (long)extent));
}

/* Distances in bytes are multiples of this. So no element is misaligned, and no extent is rounded
 * up, which the standard leaves partly to the library. */
static int unit_of(const struct type_wish *wish)
{
    return wish->for_file ? wish->motif->size : wish->motif->alignment;
}

static MPI_Aint round_up(MPI_Aint bytes, int unit)
{
    return bytes + (unit - bytes % unit) % unit;
}

static int gap_draw(struct type_wish *wish)
{
    return dice_roll(&wish->dice, 2) ? 0 : 1 + dice_roll(&wish->dice, 2);
}

static int start_draw(struct type_wish *wish)
{
    return gap_draw(wish) * (wish->for_file || dice_roll(&wish->dice, 3) ? 1 : -1);
}

static int *order_draw(struct type_wish *wish, int count)
{
    int *order = dice_shuffle(&wish->dice, count);
    if (wish->for_file || dice_roll(&wish->dice, 2))
        for (int i = 0; i < count; i++)
            order[i] = i;
    return order;
}

/* Resized as a careful program does it, since the bounds of a struct depend on the compiler. */
static const struct type *structure(struct type_wish *wish, const struct type *const *members,
                                    int count)
{
    enum { MOST = LONGEST_MOTIF + 1 };
    int lengths[MOST] = {0}, shown[MOST];
    MPI_Aint offsets[MOST] = {0}, end = (MPI_Aint)start_draw(wish) * unit_of(wish);
    MPI_Datatype handles[MOST];
    const int *order = order_draw(wish, count);
    long length = 0;
    for (int i = 0; i < count; i++) {
        const struct type *member = members[order[i]];
        offsets[order[i]] = round_up(end - member->first, unit_of(wish));
        end = offsets[order[i]] + member->end + (MPI_Aint)gap_draw(wish) * unit_of(wish);
        length += member->length;
    }

    struct type *type = begin(wish->motif, length, MPI_COMBINER_STRUCT);
    const char *names = "";
    for (int i = 0; i < count; i++) {
        place(type, members[i], offsets[i], 1);
        lengths[i] = 1;
        handles[i] = members[i]->handle;
        names = text_of("%s%s%s", names, i ? ", " : "", members[i]->text);
    }
    if (dice_roll(&wish->dice, 4) == 0) {
        offsets[count] = round_up(end, unit_of(wish));
        handles[count++] = members[0]->handle;
        names = text_of("%s, %s", names, members[0]->text);
    }
    for (int i = 0; i < count; i++)
        shown[i] = (int)offsets[i];
    SIZED(MPI_Type_create_struct, count, form_array(lengths, count), (const void *)offsets, handles,
          &type->handle);
    finish(type,
           text_of("struct(%s, %s, {%s})", list_of(lengths, count), list_of(shown, count), names));
    return type_resized(type, type->first, round_up(end - type->first, unit_of(wish)));
}

static const struct type *one_motif(struct type_wish *wish)
{
    const struct motif *motif = wish->motif;
    const struct type *members[LONGEST_MOTIF] = {predefined(motif, motif->elements[0])};
    for (int i = 1; i < motif->length; i++)
        members[i] = predefined(motif, motif->elements[i]);
    return motif->length == 1 ? members[0] : structure(wish, members, motif->length);
}

static const struct type *contiguous(struct type_wish *wish, const struct type *inner, int copies)
{
    const bool is_dup = copies == 1 && dice_roll(&wish->dice, 2);
    struct type *type = begin(wish->motif, copies * inner->length,
                              is_dup ? MPI_COMBINER_DUP : MPI_COMBINER_CONTIGUOUS);
    place(type, inner, 0, copies);
    if (is_dup) {
        MPI_Type_dup(inner->handle, &type->handle);
        return finish(type, text_of("dup(%s)", inner->text));
    }
    SIZED(MPI_Type_contiguous, copies, inner->handle, &type->handle);
    return finish(type, text_of("contiguous(%d, %s)", copies, inner->text));
}

static const struct type *padded(struct type_wish *wish, const struct type *inner, int copies)
{
    if (copies > 1)
        inner = contiguous(wish, inner, copies);
    const MPI_Aint lb = inner->lb - (MPI_Aint)(wish->for_file ? 0 : gap_draw(wish)) * unit_of(wish);
    return type_resized(inner, lb, inner->ub - lb + (MPI_Aint)gap_draw(wish) * unit_of(wish));
}

static const struct type *strided(const struct type *inner, int count, int length, int stride,
                                  bool in_bytes)
{
    struct type *type = begin(inner->motif, (long)count * length * inner->length,
                              in_bytes ? MPI_COMBINER_HVECTOR : MPI_COMBINER_VECTOR);
    for (MPI_Aint i = 0; i < count; i++)
        place(type, inner, i * stride * (in_bytes ? 1 : type_extent(inner)), length);
    if (in_bytes)
        SIZED(MPI_Type_create_hvector, count, length, stride, inner->handle, &type->handle);
    else
        SIZED(MPI_Type_vector, count, length, stride, inner->handle, &type->handle);
    return finish(type, text_of("%svector(%d, %d, %d, %s)", in_bytes ? "h" : "", count, length,
                                stride, inner->text));
}

static const struct type *vector(struct type_wish *wish, const struct type *inner, int copies)
{
    const int length = divisor_draw(&wish->dice, copies), gap = dice_roll(&wish->dice, 3);
    const int direction = wish->for_file || dice_roll(&wish->dice, 6) ? 1 : -1;
    const bool in_bytes = dice_roll(&wish->dice, 2);
    const int stride =
        in_bytes ? length * (int)type_extent(inner) + gap * unit_of(wish) : length + gap;
    return strided(inner, copies / length, length, direction * stride, in_bytes);
}

/* The four indexed constructors. Blocks of unequal lengths may be empty. */
static const struct type *indexed(struct type_wish *wish, const struct type *inner, int copies)
{
    const bool in_bytes = dice_roll(&wish->dice, 2), is_even = dice_roll(&wish->dice, 2);
    const int count = is_even ? divisor_draw(&wish->dice, copies) : 1 + dice_roll(&wish->dice, 5);
    int *lengths = NEW(int, count), *starts = NEW(int, count);
    for (int i = 0, left = copies; i < count; left -= lengths[i++])
        lengths[i] = is_even         ? copies / count
                     : i + 1 < count ? dice_roll(&wish->dice, left + 1)
                                     : left;

    const int item = in_bytes ? (int)type_extent(inner) : 1, unit = in_bytes ? unit_of(wish) : 1;
    const int *order = order_draw(wish, count);
    for (int i = 0, next = start_draw(wish) * unit; i < count; i++) {
        starts[order[i]] = next;
        next += lengths[order[i]] * item + gap_draw(wish) * unit;
    }
    struct type *type = begin(wish->motif, copies * inner->length, 0);
    MPI_Aint *bytes = NEW(MPI_Aint, count);
    for (int i = 0; i < count; i++) {
        bytes[i] = starts[i] * (in_bytes ? 1 : type_extent(inner));
        place(type, inner, bytes[i], lengths[i]);
    }

    const void *sizes = form_array(lengths, count);
    const void *places = in_bytes ? bytes : form_array(starts, count);
    MPI_Datatype old = inner->handle, *new = &type->handle;
    if (is_even && in_bytes) {
        type->combiner = MPI_COMBINER_HINDEXED_BLOCK;
        SIZED(MPI_Type_create_hindexed_block, count, lengths[0], places, old, new);
    } else if (is_even) {
        type->combiner = MPI_COMBINER_INDEXED_BLOCK;
        SIZED(MPI_Type_create_indexed_block, count, lengths[0], places, old, new);
    } else if (in_bytes) {
        type->combiner = MPI_COMBINER_HINDEXED;
        SIZED(MPI_Type_create_hindexed, count, sizes, places, old, new);
    } else {
        type->combiner = MPI_COMBINER_INDEXED;
        SIZED(MPI_Type_indexed, count, sizes, places, old, new);
    }
    return finish(type, text_of("%sindexed%s(%d, %s, %s, %s)", in_bytes ? "h" : "",
                                is_even ? "_block" : "", count,
                                is_even ? text_of("%d", lengths[0]) : list_of(lengths, count),
                                list_of(starts, count), inner->text));
}

enum { AXES = 3 };

/* Along each axis of an array, `taken` items from `starts` on, `steps` apart. */
struct section {
    int sizes[AXES], taken[AXES], starts[AXES], steps[AXES];
    bool is_fortran;
};

static struct section section_draw(struct type_wish *wish, int copies)
{
    struct section section = {.steps = {1, 1, 1}, .is_fortran = dice_roll(&wish->dice, 2)};
    for (int axis = 0; axis < AXES; copies /= section.taken[axis++])
        section.taken[axis] = axis + 1 < AXES ? divisor_draw(&wish->dice, copies) : copies;
    return section;
}

static struct type *section_map(const struct section *section, const struct type *inner, int copies,
                                int combiner)
{
    struct type *type = begin(inner->motif, copies * inner->length, combiner);
    MPI_Aint whole = 0;
    for (int copy = 0; copy < copies; copy++) {
        MPI_Aint at = 0;
        whole = type_extent(inner);
        for (int i = 0, rest = copy; i < AXES; i++) {
            const int axis = section->is_fortran ? i : AXES - 1 - i;
            at += whole *
                  (section->starts[axis] + rest % section->taken[axis] * section->steps[axis]);
            rest /= section->taken[axis];
            whole *= section->sizes[axis];
        }
        place(type, inner, at, 1);
    }
    type->lb = 0;
    type->ub = whole;
    return type;
}

static const struct type *subarray(struct type_wish *wish, const struct type *inner, int copies)
{
    struct section part = section_draw(wish, copies);
    for (int axis = 0; axis < AXES; axis++) {
        const int spare = dice_roll(&wish->dice, 2);
        part.sizes[axis] = part.taken[axis] + spare;
        part.starts[axis] = dice_roll(&wish->dice, spare + 1);
    }
    struct type *type = section_map(&part, inner, copies, MPI_COMBINER_SUBARRAY);
    SIZED(MPI_Type_create_subarray, AXES, form_array(part.sizes, AXES),
          form_array(part.taken, AXES), form_array(part.starts, AXES),
          part.is_fortran ? MPI_ORDER_FORTRAN : MPI_ORDER_C, inner->handle, &type->handle);
    return finish(type, text_of("subarray(%s, %s, %s, %s, %s)", list_of(part.sizes, AXES),
                                list_of(part.taken, AXES), list_of(part.starts, AXES),
                                part.is_fortran ? "FORTRAN" : "C", inner->text));
}

static const struct type *darray(struct type_wish *wish, const struct type *inner, int copies)
{
    static const int ways[AXES] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC,
                                   MPI_DISTRIBUTE_NONE};
    static const int defaults[AXES] = {MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG,
                                       MPI_DISTRIBUTE_DFLT_DARG};
    struct section part = section_draw(wish, copies);
    int grid[AXES] = {1, 1, 1};
    grid[0] += dice_roll(&wish->dice, 2);
    grid[1] += dice_roll(&wish->dice, 2);
    const int size = grid[0] * grid[1], rank = dice_roll(&wish->dice, size);
    for (int axis = 0; axis < AXES; axis++)
        part.sizes[axis] = part.taken[axis] * grid[axis];
    part.starts[0] = rank / grid[1] * part.taken[0];
    part.starts[1] = rank % grid[1];
    part.steps[1] = grid[1];
    struct type *type = section_map(&part, inner, copies, MPI_COMBINER_DARRAY);
    SIZED(MPI_Type_create_darray, size, rank, AXES, form_array(part.sizes, AXES), ways, defaults,
          grid, part.is_fortran ? MPI_ORDER_FORTRAN : MPI_ORDER_C, inner->handle, &type->handle);
    return finish(type, text_of("darray(%d, %d, %s, {BLOCK, CYCLIC, NONE}, %s, %s, %s)", size, rank,
                                list_of(part.sizes, AXES), list_of(grid, AXES),
                                part.is_fortran ? "FORTRAN" : "C", inner->text));
}

const struct type *type_draw(struct type_wish *wish, int motifs, int depth)
{
    typedef const struct type *constructor(struct type_wish *, const struct type *, int copies);
    static constructor *const constructors[] = {contiguous, padded,  vector,   vector,
                                                indexed,    indexed, subarray, darray};
    if (depth == 0)
        return motifs == 1 ? one_motif(wish) : contiguous(wish, one_motif(wish), motifs);

    const int choice = dice_roll(&wish->dice, COUNT_OF(constructors) + (motifs > 1));
    if (choice == COUNT_OF(constructors)) {
        const int some = 1 + dice_roll(&wish->dice, motifs - 1);
        const struct type *members[2];
        members[0] = type_draw(wish, some, depth - 1);
        members[1] = type_draw(wish, motifs - some, depth - 1);
        return structure(wish, members, 2);
    }
    const int inner = depth > 1 ? divisor_draw(&wish->dice, motifs) : 1;
    return constructors[choice](wish, type_draw(wish, inner, depth - 1), motifs / inner);
}

const struct type *type_column(struct type_wish *wish, int rows, int pitch)
{
    const struct type *cell = one_motif(wish);
    return type_resized(strided(cell, rows, 1, pitch, false), cell->lb, type_extent(cell));
}

MPI_Datatype type_at(const struct type *type, const void *address)
{
    MPI_Aint absolute;
    MPI_Datatype handle;
    MPI_Get_address(address, &absolute);
    MPI_Type_create_hindexed(1, &(int){1}, &absolute, type->handle, &handle);
    return keep(handle);
}
