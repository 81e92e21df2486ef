/* Open MPI 4.1's transports, and its lists of those that reach each process, in a build without
 * debugging. tests/fixes/io/layouts.c holds this against the headers. */
#pragma once

#include "shim/libraries/abi/opal_convertor.h"

/* A put, a get or an atomic. They take 11 to 13 words, of which the second is the peer. */
typedef int btl_access(void *transport, uintptr_t peer, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                       uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

enum btl_entry { BTL_PUT, BTL_GET, BTL_ATOMIC = 3, BTL_FETCH, BTL_SWAP, BTL_ENTRIES };
enum { BTL_FLAGS_RDMA = 0x6 };

/* The start of mca_btl_base_module_t. */
struct btl_transport {
    size_t component_and_sizes[7];
    uint32_t rankings[3];
    uint32_t flags;
    uint32_t atomic_flags;
    size_t limits[7];
    any_fn add_processes;
    int (*remove_processes)(void);
    any_fn messages[7];
    btl_access *entries[BTL_ENTRIES];
};

/* mca_bml_base_btl_t */
struct bml_way {
    uint32_t flags;
    float weight;
    struct btl_transport *transport;
    uintptr_t peer;
};

/* mca_bml_base_btl_array_t */
struct bml_ways {
    struct opal_object object;
    size_t count, room, last_used;
    struct bml_way *items;
};

/* The start of mca_bml_base_endpoint_t. */
struct bml_endpoint {
    void *list_item[5];
    const struct open_mpi_process *process;
    size_t limits[3];
    struct bml_ways eager, send, rdma;
};

/* The start of ompi_proc_t. The endpoint is NULL until the process is first reached. */
struct open_mpi_process {
    void *common[9];
    struct bml_endpoint *endpoint;
};
