/* handover CASE: what the engine must leave to the library, or hand back to it. */
#include "convertor.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 100, STRIDE = 3, HALF = BLOCKS / 2 * sizeof(int) };

static int packed[BLOCKS], cells[BLOCKS * STRIDE];
static MPI_Datatype strided;

static bool arrived(void)
{
    for (int i = 0; i < BLOCKS * STRIDE; i++)
        if (cells[i] != (i % STRIDE ? 0 : i / STRIDE + 1))
            return false;
    return true;
}

static bool converting(void)
{
    MPI_Aint position = 0;

    for (int i = 0; i < BLOCKS; i++)
        packed[i] = (int)__builtin_bswap32((uint32_t)packed[i]);
    MPI_Unpack_external("external32", packed, sizeof packed, &position, cells, 1, strided);
    return arrived();
}

static int device_copies;

static void *copy_to_device(void *to, const void *from, size_t size, struct convertor *convertor)
{
    (void)convertor;
    device_copies++;
    return memcpy(to, from, size);
}

/* A stand-in for a GPU, on a library built for CUDA: half way, the convertor gets the flag and the
 * copy function that such a buffer would give it. That function and a stream end its struct. */
static bool device(void)
{
    struct convertor *convertor = convertor_to_receive(cells, 1, strided);
    void **end = (void **)((char *)convertor + convertor->class->size);

    convertor_unpack(convertor, packed, HALF);
    convertor->flags |= CONVERTOR_CUDA;
    end[-2] = (void *)copy_to_device;
    const int done = convertor_unpack(convertor, (char *)packed + HALF, HALF);
    return done == 1 && device_copies == BLOCKS / 2 && arrived();
}

static bool raw(void)
{
    struct convertor *convertor = convertor_to_receive(cells, 1, strided);
    struct iovec iov[BLOCKS];
    uint32_t count = BLOCKS;
    size_t bytes = 0;

    convertor_seek(convertor, HALF);
    convertor_unpack(convertor, packed, sizeof(int));
    return opal_convertor_raw(convertor, iov, &count, &bytes) == 1 && bytes == HALF - sizeof(int) &&
           iov[0].iov_base == &cells[(BLOCKS / 2 + 1) * STRIDE];
}

/* A sender's convertor seeks back to the start of an element. */
static bool sending(void)
{
    struct convertor *convertor = opal_convertor_create(opal_local_arch, 0);
    size_t position = HALF + 1;

    opal_convertor_prepare_for_send(convertor, strided, 1, cells);
    opal_convertor_set_position_nocheck(convertor, &position);
    return position == HALF;
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        bool (*run)(void);
    } cases[] = {
        {"converting", converting}, {"device", device}, {"raw", raw}, {"sending", sending}};

    MPI_Init(&argc, &argv);
    MPI_Type_vector(BLOCKS, 1, STRIDE, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    for (int i = 0; i < BLOCKS; i++)
        packed[i] = i + 1;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (argc == 2 && strcmp(argv[1], cases[i].name) == 0)
            puts(cases[i].run() ? "PASS" : "FAIL");
    MPI_Finalize();
    return 0;
}
