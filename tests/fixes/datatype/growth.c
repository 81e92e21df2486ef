/* growth BLOCKS forwards|scattered: unpacks an irregular datatype in small fragments, each with a
 * fresh convertor, for a count of the instructions in unpack_fragments. */
#include "convertor.h"

#include <stdio.h>
#include <string.h>

enum { FRAGMENT = 1000, PRIME = 7919 };

void unpack_fragments(int *cells, MPI_Datatype type, long fragments, long step);

__attribute__((noinline)) void unpack_fragments(int *cells, MPI_Datatype type, long fragments,
                                                long step)
{
    static char packed[FRAGMENT];

    for (long i = 0; i < fragments; i++) {
        struct convertor *convertor = convertor_to_receive(cells, 1, type);
        convertor_seek(convertor, (size_t)(i * step % fragments) * FRAGMENT);
        convertor_unpack(convertor, packed, FRAGMENT);
        convertor_free(convertor);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const int blocks = (int)strtol(argv[1], NULL, 10);
    int *places = calloc(blocks, sizeof *places), *cells = calloc(blocks, 4 * sizeof *cells);
    MPI_Datatype type;

    for (int i = 0; i < blocks; i++)
        places[i] = 4 * i + i % 3;
    MPI_Init(&argc, &argv);
    MPI_Type_create_indexed_block(blocks, 1, places, MPI_INT, &type);
    MPI_Type_commit(&type);
    unpack_fragments(cells, type, blocks * (long)sizeof(int) / FRAGMENT,
                     strcmp(argv[2], "forwards") == 0 ? 1 : PRIME);
    puts("PASS");
    MPI_Finalize();
    return 0;
}
