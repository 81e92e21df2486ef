/* How Open MPI 5.0 asks a peer for an atomic operation, where the transport has none of its own. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct btl_module;
struct btl_endpoint;
struct btl_emulation;

enum { BTL_REQUEST_IS_ATOMIC = 2 };
enum { BTL_ATOMIC_AND = 0x11, BTL_ATOMIC_OR = 0x12, BTL_ATOMIC_XOR = 0x14 };

/* am_rdma_hdr_t */
struct btl_request {
    uint8_t kind;
    _Alignas(8) int8_t operation;
    uint8_t size;
    uint64_t operands[2];
    uint64_t address, context;
};

struct btl_segment {
    const void *data;
    uint64_t length;
};

/* mca_btl_base_receive_descriptor_t */
struct btl_arrival {
    struct btl_endpoint *endpoint;
    const struct btl_segment *segments;
    size_t segment_count;
    uint8_t tag;
    void *state;
};

typedef void btl_handler(struct btl_module *transport, const struct btl_arrival *arrival);

/* An entry of mca_btl_base_active_message_trigger, whose index is a tag. */
struct btl_trigger {
    btl_handler *handler;
    void *state;
};

enum { BTL_TAG_ATOMIC = 0x11 };
