/* Times OpenSHMEM calls from PE 0 to PE 1's heap, mended and bare in one process. Bare is the
 * library's own symbol, with its component tables as it filled them. The two alternate in short
 * slices, so that both meet the same noise. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SLICES = 1001, CALLS = 2048 };
enum side { BARE, MENDED, SIDES };

static struct table {
    const char *name;
    void *address;
    size_t size;
    char saved[SIDES][512];
} tables[] = {{.name = "mca_spml"}, {.name = "mca_atomic"}, {.name = "mca_memheap"}};

static void *library;
static long *word;

static void save_tables(enum side side)
{
    for (struct table *table = tables; table < tables + 3; table++) {
        Dl_info info;
        void *symbol;
        table->address = dlsym(library, table->name);
        dladdr1(table->address, &info, &symbol, RTLD_DL_SYMENT);
        table->size = ((const ElfW(Sym) *)symbol)->st_size;
        memcpy(table->saved[side], table->address, table->size);
    }
}

static void use_tables(enum side side)
{
    for (struct table *table = tables; table < tables + 3; table++)
        memcpy(table->address, table->saved[side], table->size);
}

/* A loop that calls `symbol` as if it were the function `like`. */
typedef void loop_fn(void *symbol);
#define LOOP(name, like, ...)                                   \
    __attribute__((aligned(64))) static void name(void *symbol) \
    {                                                           \
        for (int i = 0; i < CALLS; i++)                         \
            ((__typeof__(like) *)symbol)(__VA_ARGS__);          \
    }

LOOP(set_double, shmem_double_atomic_set, (double *)word, 0.375, 1)
LOOP(store_long, shmem_long_p, word, 42, 1)
LOOP(load_long, shmem_long_g, word, 1)
LOOP(add_long, shmem_long_atomic_fetch_add, word, 1, 1)

static double nanoseconds_per_call(loop_fn *loop, void *symbol)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    loop(symbol);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
           CALLS;
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void compare(const char *name, loop_fn *loop, const char *bare_name, loop_fn *bare_loop)
{
    static double bare[SLICES], ratio[SLICES];
    void *symbol = dlsym(RTLD_DEFAULT, name), *bare_symbol = dlsym(library, bare_name);
    for (int i = 0; i < SLICES; i++) {
        use_tables(BARE);
        bare[i] = nanoseconds_per_call(bare_loop, bare_symbol);
        use_tables(MENDED);
        ratio[i] = nanoseconds_per_call(loop, symbol) / bare[i];
    }
    qsort(bare, SLICES, sizeof *bare, ascending);
    qsort(ratio, SLICES, sizeof *ratio, ascending);
    printf("  %-28s %.3f (%.3f to %.3f) of bare %s, %.1f ns\n", name, ratio[SLICES / 2],
           ratio[SLICES / 4], ratio[SLICES * 3 / 4], bare_name, bare[SLICES / 2]);
}

int main(int argc, char **argv)
{
    /* Started past the preload, which changes the tables at the first call that it sees. */
    library = dlopen("liboshmem.so.40", RTLD_NOW | RTLD_NOLOAD);
    ((void (*)(void))dlsym(library, "shmem_init"))();
    save_tables(BARE);
    word = shmem_calloc(1, sizeof *word);
    save_tables(MENDED);
    shmem_barrier_all();

    const bool others_too = argc > 1 && strcmp(argv[1], "all") == 0;
    if (shmem_my_pe() == 0)
        compare("shmem_double_atomic_set", set_double, "shmem_long_atomic_set", store_long);
    if (shmem_my_pe() == 0 && others_too) {
        compare("shmem_long_atomic_fetch_add", add_long, "shmem_long_atomic_fetch_add", add_long);
        compare("shmem_long_p", store_long, "shmem_long_p", store_long);
        compare("shmem_long_g", load_long, "shmem_long_g", load_long);
    }
    shmem_finalize();
    return 0;
}
