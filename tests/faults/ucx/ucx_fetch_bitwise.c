/* A program that calls UCX directly: fetching and, or and xor on 32-bit and 64-bit words, through
 * an endpoint to its own worker.
 * Right: each returns the old word and leaves the combined one.
 *
 * fix: ucx-fetch-bitwise
 * ranks: 1
 * links: -lucp -lucs
 * fails by: wrong-result
 * fails on: debian-oshmem
 * healthy on: oshmem-4.1.6
 * also healthy on: oshmem-5.0.11
 */
#include <stdio.h>
#include <stdlib.h>
#include <ucp/api/ucp.h>

static ucp_worker_h worker;
static ucp_ep_h endpoint;
static ucp_rkey_h key;

static void require(ucs_status_t status)
{
    if (status != UCS_OK) {
        printf("SETUP %s\n", ucs_status_string(status));
        exit(2);
    }
}

static void finish(ucs_status_ptr_t request)
{
    if (!UCS_PTR_IS_PTR(request)) {
        require(UCS_PTR_STATUS(request));
        return;
    }
    while (ucp_request_check_status(request) == UCS_INPROGRESS)
        ucp_worker_progress(worker);
    require(ucp_request_check_status(request));
    ucp_request_free(request);
}

static int check(volatile uint64_t *word, size_t size, ucp_atomic_op_t operation)
{
    const uint64_t width = UINT64_MAX >> (64 - 8 * size);
    const uint64_t old = 0xc3c3c3c3c3c3c3c3 & width, mask = 0x5a5a5a5a5a5a5a5a & width;
    const uint64_t want = operation == UCP_ATOMIC_OP_AND  ? old & mask
                          : operation == UCP_ATOMIC_OP_OR ? old | mask
                                                          : old ^ mask;
    uint64_t fetched = 0;
    const ucp_request_param_t parameters = {
        .op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE | UCP_OP_ATTR_FIELD_REPLY_BUFFER,
        .datatype = ucp_dt_make_contig(size),
        .reply_buffer = &fetched,
    };
    *word = old;
    finish(ucp_atomic_op_nbx(endpoint, operation, &mask, 1, (uintptr_t)word, key, &parameters));
    if (fetched == old && *word == want)
        return 0;
    printf("FAIL operation %d on %zu bytes got %#lx and left %#lx, wanted %#lx and %#lx\n",
           operation, size, fetched, *word, old, want);
    return 1;
}

int main(void)
{
    ucp_context_h context;
    const ucp_params_t features = {.field_mask = UCP_PARAM_FIELD_FEATURES,
                                   .features = UCP_FEATURE_AMO32 | UCP_FEATURE_AMO64};
    require(ucp_init(&features, NULL, &context));
    require(ucp_worker_create(context, &(ucp_worker_params_t){0}, &worker));

    ucp_address_t *address;
    size_t length;
    require(ucp_worker_get_address(worker, &address, &length));
    const ucp_ep_params_t peer = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                                  .address = address};
    require(ucp_ep_create(worker, &peer, &endpoint));

    ucp_mem_h memory;
    const ucp_mem_map_params_t page = {
        .field_mask = UCP_MEM_MAP_PARAM_FIELD_LENGTH | UCP_MEM_MAP_PARAM_FIELD_FLAGS,
        .length = 4096,
        .flags = UCP_MEM_MAP_ALLOCATE,
    };
    ucp_mem_attr_t mapped = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};
    void *packed;
    require(ucp_mem_map(context, &page, &memory));
    require(ucp_mem_query(memory, &mapped));
    require(ucp_rkey_pack(context, memory, &packed, &length));
    require(ucp_ep_rkey_unpack(endpoint, packed, &key));

    int wrong = 0;
    for (size_t size = 4; size <= 8; size *= 2)
        wrong += check(mapped.address, size, UCP_ATOMIC_OP_AND) +
                 check(mapped.address, size, UCP_ATOMIC_OP_OR) +
                 check(mapped.address, size, UCP_ATOMIC_OP_XOR);
    if (!wrong)
        puts("PASS");

    ucp_rkey_destroy(key);
    ucp_rkey_buffer_release(packed);
    finish(ucp_ep_close_nbx(endpoint, &(ucp_request_param_t){0}));
    require(ucp_mem_unmap(context, memory));
    ucp_worker_release_address(worker, address);
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
    return wrong != 0;
}
