/* A type map is a tree, as deep as the program nested its constructors. */
#include "shim/mpi/typemap.h"

#include <stdlib.h>
#include <sys/param.h>

/* `blocks` blocks, `stride` bytes apart, each of `length` items. */
struct typemap_part {
    const struct typemap *item;
    mpi_aint offset;
    mpi_count length, blocks;
    mpi_aint stride;
};

/* The maps of one tree, newest first. The root is made last, and so leads to them all. */
struct tree {
    struct typemap *newest;
};

static struct typemap *make(struct tree *tree, mpi_count most_parts)
{
    struct typemap *map = malloc(sizeof *map + (size_t)most_parts * sizeof *map->parts);
    if (!map)
        return NULL;
    *map = (struct typemap){.element = MPI_DATATYPE_NULL,
                            .dense = true,
                            .parts = (struct typemap_part *)(map + 1),
                            .next_made = tree->newest};
    return tree->newest = map;
}

static void add(struct typemap *map, struct typemap_part part)
{
    const struct typemap *item = part.item;
    if (part.length <= 0 || part.blocks <= 0 || item->size == 0)
        return;
    const mpi_aint across = (part.blocks - 1) * part.stride,
                   along = (part.length - 1) * item->extent;
    const mpi_aint low = part.offset + item->low + MIN(across, 0) + MIN(along, 0);
    const mpi_aint end = part.offset + item->end + MAX(across, 0) + MAX(along, 0);
    map->low = map->part_count ? MIN(map->low, low) : low;
    map->end = map->part_count ? MAX(map->end, end) : end;
    if (map->part_count == 0) {
        map->element = item->element;
        map->first = part.offset + item->first;
    } else if (map->element != item->element) {
        map->element = MPI_DATATYPE_NULL;
    }
    map->dense = map->dense && item->dense && part.offset + item->first == map->first + map->size &&
                 (part.length == 1 || item->extent == item->size) &&
                 (part.blocks == 1 || part.stride == part.length * item->size);
    map->has_pair |= item->has_pair;
    map->seems_gapped |= item->seems_gapped || !typemap_is_contiguous(item);
    map->size += part.blocks * part.length * item->size;
    map->elements += part.blocks * part.length * item->elements;
    map->parts[map->part_count++] = part;
}

static struct typemap *make_of(struct tree *tree, struct typemap_part part)
{
    struct typemap *map = make(tree, 1);
    if (map)
        add(map, part);
    return map;
}

static struct typemap *read_type(struct tree *tree, mpi_type type);

static struct typemap *read_predefined(struct tree *tree, mpi_type type, mpi_count size)
{
    const mpi_type pairs[][3] = {
        {MPI_2INT, MPI_INT, MPI_INT},
        {MPI_SHORT_INT, MPI_SHORT, MPI_INT},
        {MPI_LONG_INT, MPI_LONG, MPI_INT},
        {MPI_FLOAT_INT, MPI_FLOAT, MPI_INT},
        {MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT},
        {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT},
        {MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER},
        {MPI_2REAL, MPI_REAL, MPI_REAL},
        {MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (type != pairs[i][0])
            continue;
        const struct typemap *value = read_type(tree, pairs[i][1]);
        const struct typemap *index = read_type(tree, pairs[i][2]);
        struct typemap *pair = value && index ? make(tree, 2) : NULL;
        if (pair) {
            const mpi_aint place = value->size > index->size ? value->size : index->size;
            add(pair, (struct typemap_part){value, 0, 1, 1, 0});
            add(pair, (struct typemap_part){index, place, 1, 1, 0});
            pair->has_pair = true;
        }
        return pair;
    }
    struct typemap *map = make(tree, 0);
    if (map) {
        map->element = type;
        map->elements = 1;
        map->size = map->end = size;
    }
    return map;
}

static struct typemap *read_vector(struct tree *tree, struct type_contents *contents,
                                   const struct typemap *item)
{
    const mpi_count *shape = type_contents_counts(contents, 2);
    const mpi_aint stride = contents->combiner == MPI_COMBINER_VECTOR
                                ? *type_contents_counts(contents, 1) * item->extent
                                : *type_contents_addresses(contents, 1);
    return make_of(tree, (struct typemap_part){item, 0, shape[1], shape[0], stride});
}

static struct typemap *read_indexed(struct tree *tree, struct type_contents *contents,
                                    const struct typemap *item)
{
    const int combiner = contents->combiner;
    const bool one_length =
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    const bool in_items =
        combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
    const mpi_count count = *type_contents_counts(contents, 1);
    const mpi_count *lengths = type_contents_counts(contents, one_length ? 1 : count);
    const mpi_count *places =
        in_items ? type_contents_counts(contents, count) : type_contents_addresses(contents, count);
    struct typemap *map = make(tree, count);
    for (mpi_count i = 0; map && i < count; i++)
        add(map, (struct typemap_part){item, places[i] * (in_items ? item->extent : 1),
                                       lengths[one_length ? 0 : i], 1, 0});
    if (map)
        map->seems_gapped |= map->part_count < (size_t)count;
    return map;
}

static struct typemap *read_struct(struct tree *tree, struct type_contents *contents)
{
    const mpi_count count = *type_contents_counts(contents, 1);
    const mpi_count *lengths = type_contents_counts(contents, count);
    const mpi_aint *places = type_contents_addresses(contents, count);
    struct tree apart = {NULL};
    struct typemap *map = make(&apart, count);
    if (!map)
        return NULL;
    const struct typemap *member = map;
    for (size_t i = 0; member && i < (size_t)count; i++) {
        mpi_type type = mpi_type_load(contents->types, i);
        if (i == 0 || type != mpi_type_load(contents->types, i - 1))
            member = read_type(tree, type);
        if (member)
            add(map, (struct typemap_part){member, places[i], lengths[i], 1, 0});
    }
    map->seems_gapped |= map->part_count < (size_t)count;
    map->next_made = tree->newest;
    tree->newest = map;
    return member ? map : NULL;
}

/* One dimension of an array of `size` items: blocks of `length`, from `start` on and `period`
 * apart, of which the last may be cut short. */
static struct typemap *make_dimension(struct tree *tree, const struct typemap *item, mpi_count size,
                                      mpi_count start, mpi_count length, mpi_count period)
{
    struct typemap *map = make(tree, 2);
    if (!map)
        return NULL;
    const mpi_count whole = start + length <= size ? (size - start - length) / period + 1 : 0;
    const mpi_count last = start + whole * period;
    add(map,
        (struct typemap_part){item, start * item->extent, length, whole, period * item->extent});
    add(map, (struct typemap_part){item, last * item->extent, size - last, 1, 0});
    map->extent = size * item->extent;
    return map;
}

static struct typemap *read_subarray(struct tree *tree, struct type_contents *contents,
                                     struct typemap *map)
{
    const mpi_count dimensions = *type_contents_integers(contents, 1);
    const mpi_count *sizes = type_contents_counts(contents, dimensions);
    const mpi_count *lengths = type_contents_counts(contents, dimensions);
    const mpi_count *starts = type_contents_counts(contents, dimensions);
    const mpi_count order = *type_contents_integers(contents, 1);
    for (mpi_count nth = 0; map && nth < dimensions; nth++) {
        const mpi_count d = dimension_at(nth, dimensions, order);
        map = make_dimension(tree, map, sizes[d], starts[d], lengths[d], sizes[d]);
    }
    return map;
}

static struct typemap *read_darray(struct tree *tree, struct type_contents *contents,
                                   struct typemap *map)
{
    const mpi_count *head = type_contents_integers(contents, 3);
    const mpi_count rank = head[1], dimensions = head[2];
    const mpi_count *sizes = type_contents_counts(contents, dimensions);
    const mpi_count *kinds = type_contents_integers(contents, dimensions);
    const mpi_count *arguments = type_contents_integers(contents, dimensions);
    const mpi_count *grid = type_contents_integers(contents, dimensions);
    const mpi_count order = *type_contents_integers(contents, 1);
    for (mpi_count nth = 0; map && nth < dimensions; nth++) {
        const mpi_count d = dimension_at(nth, dimensions, order);
        mpi_count place = rank; /* the process grid is row-major in either order */
        for (mpi_count later = d + 1; later < dimensions; later++)
            place /= grid[later];
        place %= grid[d];

        mpi_count length = arguments[d];
        if (kinds[d] == MPI_DISTRIBUTE_NONE || length == MPI_DISTRIBUTE_DFLT_DARG)
            length = kinds[d] == MPI_DISTRIBUTE_CYCLIC ? 1 : (sizes[d] + grid[d] - 1) / grid[d];
        map = make_dimension(tree, map, sizes[d], place * length, length, grid[d] * length);
    }
    return map;
}

static struct typemap *read_derived(struct tree *tree, struct type_contents *contents)
{
    const int combiner = contents->combiner;
    if (combiner == MPI_COMBINER_STRUCT)
        return read_struct(tree, contents);
    struct typemap *item =
        contents->type_count == 1 ? read_type(tree, mpi_type_load(contents->types, 0)) : NULL;
    if (!item)
        return NULL;
    if (combiner == MPI_COMBINER_DUP || combiner == MPI_COMBINER_RESIZED)
        return make_of(tree, (struct typemap_part){item, 0, 1, 1, 0});
    if (combiner == MPI_COMBINER_CONTIGUOUS)
        return make_of(tree,
                       (struct typemap_part){item, 0, *type_contents_counts(contents, 1), 1, 0});
    if (combiner == MPI_COMBINER_VECTOR || combiner == MPI_COMBINER_HVECTOR)
        return read_vector(tree, contents, item);
    if (combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK ||
        combiner == MPI_COMBINER_HINDEXED || combiner == MPI_COMBINER_HINDEXED_BLOCK)
        return read_indexed(tree, contents, item);
    if (combiner == MPI_COMBINER_SUBARRAY)
        return read_subarray(tree, contents, item);
    return combiner == MPI_COMBINER_DARRAY ? read_darray(tree, contents, item) : NULL;
}

static struct typemap *read_type(struct tree *tree, mpi_type type)
{
    mpi_count size, lower_bound;
    if (type == MPI_DATATYPE_NULL || mpi_Type_size_x(type, &size) != MPI_SUCCESS)
        return NULL;
    struct typemap *map = NULL;
    struct type_contents contents;
    if (size == 0) {
        map = make(tree, 0);
    } else if (type_is_predefined(type)) {
        map = read_predefined(tree, type, size);
    } else if (type_contents_get(&contents, type)) {
        map = read_derived(tree, &contents);
        type_contents_release(&contents);
    }
    if (map)
        mpi_Type_get_extent_x(type, &lower_bound, &map->extent);
    return map && map->size == size ? map : NULL;
}

struct typemap *typemap_read(mpi_type type)
{
    struct tree tree = {NULL};
    if (read_type(&tree, type))
        return tree.newest;
    typemap_free(tree.newest);
    return NULL;
}

void typemap_free(struct typemap *map)
{
    while (map) {
        struct typemap *next = map->next_made;
        free(map);
        map = next;
    }
}

struct walk {
    typemap_visitor *visit;
    void *context;
    struct typemap_run held; /* until the next run is seen not to continue it */
};

static bool emit(struct walk *walk, const struct typemap *map, mpi_aint offset, mpi_count count)
{
    struct typemap_run *held = &walk->held;
    if (held->count > 0 && held->element == map->element &&
        held->offset + held->count * held->element_size == offset + map->first) {
        held->count += count * map->elements;
        return true;
    }
    if (held->count > 0 && !walk->visit(held, walk->context))
        return false;
    *held = (struct typemap_run){map->element, map->size / map->elements, offset + map->first,
                                 count * map->elements};
    return true;
}

static bool walk_items(struct walk *walk, const struct typemap *map, mpi_aint offset,
                       mpi_count count)
{
    const bool one_run = map->dense && map->element != MPI_DATATYPE_NULL;
    if (one_run && map->size == map->extent)
        return emit(walk, map, offset, count);
    for (mpi_count i = 0; i < count; i++, offset += map->extent) {
        if (one_run && !emit(walk, map, offset, 1))
            return false;
        for (size_t p = 0; !one_run && p < map->part_count; p++) {
            const struct typemap_part *part = &map->parts[p];
            for (mpi_count block = 0; block < part->blocks; block++)
                if (!walk_items(walk, part->item, offset + part->offset + block * part->stride,
                                part->length))
                    return false;
        }
    }
    return true;
}

bool typemap_walk(const struct typemap *map, mpi_count count, typemap_visitor *visit, void *context)
{
    struct walk walk = {visit, context, {0}};
    return count <= 0 || map->size == 0 ||
           (walk_items(&walk, map, 0, count) && visit(&walk.held, context));
}
