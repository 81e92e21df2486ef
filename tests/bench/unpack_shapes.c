/* Open MPI's unpack of common datatypes: whole, in a transport's fragments, in shuffled ones as the
 * UCX PML places them, and with a datatype that is made for one message. The library's own
 * functions and the preloaded ones take turns on the same buffers. Prints the shape, the way and
 * both times in ns, parted by tabs. No fragment ends inside an element, so that a library with the
 * fault can be timed too. */
#include "../fixes/datatype/convertor.h"
#include "../fixes/datatype/random.h"
#include "unpack_timing.h"

#include <dlfcn.h>
#include <stdio.h>

enum { FRAGMENT = 8192, EDGE = 96, HALO = 3, BLOCKS = 20000 };

static MPI_Datatype vector(int count, int length, int stride, MPI_Datatype item)
{
    MPI_Datatype type;
    MPI_Type_vector(count, length, stride, item, &type);
    return type;
}

static MPI_Datatype resized(MPI_Datatype item, MPI_Aint extent)
{
    MPI_Datatype type;
    MPI_Type_create_resized(item, 0, extent, &type);
    MPI_Type_free(&item);
    return type;
}

/* Two ints, a position and a mass, out of a larger record. */
static MPI_Datatype particle(void)
{
    MPI_Datatype type;
    MPI_Type_create_struct(3, (int[]){2, 3, 1}, (MPI_Aint[]){0, 16, 64},
                           (MPI_Datatype[]){MPI_INT, MPI_DOUBLE, MPI_DOUBLE}, &type);
    return resized(type, 80);
}

static MPI_Datatype indexed(int count, int shortest, int longest, MPI_Datatype item)
{
    int *lengths = calloc((size_t)count, sizeof *lengths);
    int *offsets = calloc((size_t)count, sizeof *offsets);
    MPI_Datatype type;

    random_seed(1);
    for (int i = 0, next = 0; i < count; next += lengths[i++] + between(1, 4)) {
        lengths[i] = between(shortest, longest);
        offsets[i] = next;
    }
    MPI_Type_indexed(count, lengths, offsets, item, &type);
    free(lengths);
    free(offsets);
    return type;
}

/* The halo on one side of a cube of doubles. */
static MPI_Datatype face(int dimension, int depth)
{
    int parts[] = {EDGE - 2 * HALO, EDGE - 2 * HALO, EDGE - 2 * HALO};
    MPI_Datatype type;

    parts[dimension] = depth;
    MPI_Type_create_subarray(3, (int[]){EDGE, EDGE, EDGE}, parts, (int[]){HALO, HALO, HALO},
                             MPI_ORDER_C, MPI_DOUBLE, &type);
    return type;
}

struct functions {
    __typeof__(opal_convertor_unpack) *unpack;
    __typeof__(opal_convertor_set_position_nocheck) *seek;
};

static struct functions sides[2]; /* bare, and mended */

static struct functions functions_in(void *scope)
{
    return (struct functions){dlsym(scope, "opal_convertor_unpack"),
                              dlsym(scope, "opal_convertor_set_position_nocheck")};
}

struct message {
    MPI_Datatype type;
    int count, size, fragments;
    char *packed, *buffer;
    int *order;
};

typedef void way(const struct functions *, const struct message *);

static struct convertor *convertor_for(const struct message *message)
{
    return convertor_to_receive(message->buffer, message->count, message->type);
}

static void deliver(const struct functions *side, struct convertor *convertor,
                    const struct message *message, int start, int most)
{
    size_t bytes = (size_t)(message->size - start < most ? message->size - start : most);
    side->unpack(convertor, &(struct iovec){message->packed + start, bytes}, &(uint32_t){1},
                 &bytes);
}

static void whole(const struct functions *side, const struct message *message)
{
    struct convertor *convertor = convertor_for(message);
    deliver(side, convertor, message, 0, message->size);
    convertor_free(convertor);
}

static void in_order(const struct functions *side, const struct message *message)
{
    struct convertor *convertor = convertor_for(message);
    for (int start = 0; start < message->size; start += FRAGMENT)
        deliver(side, convertor, message, start, FRAGMENT);
    convertor_free(convertor);
}

static void shuffled(const struct functions *side, const struct message *message)
{
    for (int i = 0; i < message->fragments; i++) {
        struct convertor *convertor = convertor_for(message);
        const int start = message->order[i] * FRAGMENT;
        side->seek(convertor, &(size_t){(size_t)start});
        deliver(side, convertor, message, start, FRAGMENT);
        convertor_free(convertor);
    }
}

static void used_once(const struct functions *side, const struct message *message)
{
    struct message fresh = *message;
    MPI_Type_create_hvector(1, 1, 0, message->type, &fresh.type);
    MPI_Type_commit(&fresh.type);
    in_order(side, &fresh);
    MPI_Type_free(&fresh.type);
}

static void compare(const char *name, const char *way_name, way *run, const struct message *message)
{
    const int calls = message->fragments > 1 ? 1 : 100;
    const double end = now() + 20e6;
    double least[2] = {0};

    /* Each side runs twice running, to find the caches as it leaves them itself. */
    for (int round = 0; round < 4 || now() < end; round++) {
        for (int turn = 0; turn < 4; turn++) {
            const double start = now();
            for (int call = 0; call < calls; call++)
                run(&sides[turn / 2], message);
            keep_least(&least[turn / 2], start, calls);
        }
    }
    printf("%s\t%s\t%.1f\t%.1f\n", name, way_name, least[0], least[1]);
}

static void measure(const char *name, MPI_Datatype type, int count)
{
    struct message message = {.type = type, .count = count};
    MPI_Aint lb, extent, true_lb, true_extent;

    MPI_Type_commit(&message.type);
    MPI_Type_size(type, &message.size);
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);
    message.size *= count;
    message.fragments = (message.size + FRAGMENT - 1) / FRAGMENT;
    message.packed = touched((size_t)message.size);
    message.buffer = touched((size_t)(true_lb + true_extent + (count - 1) * extent));
    message.order = calloc((size_t)message.fragments, sizeof *message.order);
    for (int i = 0; i < message.fragments; i++) {
        const int other = between(0, i);
        message.order[i] = message.order[other];
        message.order[other] = i;
    }

    compare(name, "whole", whole, &message);
    if (message.fragments > 1) {
        compare(name, "in order", in_order, &message);
        compare(name, "shuffled", shuffled, &message);
    }
    compare(name, "used once", used_once, &message);
    MPI_Type_free(&message.type);
    free(message.packed);
    free(message.buffer);
    free(message.order);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    sides[0] = functions_in(dlopen("libopen-pal.so", RTLD_NOW));
    sides[1] = functions_in(dlopen(NULL, RTLD_NOW));
    MPI_Datatype record = particle();
    measure("64 contiguous bytes", vector(1, 8, 8, MPI_DOUBLE), 1);
    measure("64 KiB contiguous", vector(1, 8192, 8192, MPI_DOUBLE), 1);
    measure("vector of 4 doubles", vector(4, 1, 2, MPI_DOUBLE), 1);
    measure("one struct", particle(), 1);
    measure("indexed, 40 doubles", indexed(40, 1, 1, MPI_DOUBLE), 1);
    measure("vector of doubles", vector(BLOCKS, 1, 2, MPI_DOUBLE), 1);
    measure("vector of 64 KiB blocks", vector(8, 8192, 9000, MPI_DOUBLE), 1);
    measure("padded items", resized(vector(1, 3, 3, MPI_DOUBLE), 32), BLOCKS);
    measure("transpose", resized(vector(200, 1, 200, MPI_DOUBLE), 8), 200);
    measure("structs", particle(), BLOCKS);
    measure("indexed structs", indexed(BLOCKS / 4, 1, 6, record), 1);
    measure("indexed doubles", indexed(BLOCKS, 1, 1, MPI_DOUBLE), 1);
    measure("indexed doubles x10", indexed(10 * BLOCKS, 1, 1, MPI_DOUBLE), 1);
    measure("indexed, 1 to 8 doubles", indexed(BLOCKS, 1, 8, MPI_DOUBLE), 1);
    measure("indexed, 1 to 500 doubles", indexed(500, 1, 500, MPI_DOUBLE), 1);
    measure("face across x", face(2, 1), 1);
    measure("face across x, 3 deep", face(2, HALO), 1);
    measure("face across y, 3 deep", face(1, HALO), 1);
    measure("face across z, 3 deep", face(0, HALO), 1);
    MPI_Type_free(&record);
    MPI_Finalize();
    return 0;
}
