/* The arguments of a transport's atomic operation, as in uct/api/uct.h since UCX 1.4. */
#pragma once

#include <stdint.h>

struct uct_endpoint;
struct uct_completion;

/* ucs_status_t is a packed enum. */
typedef int8_t uct_status;
enum { UCT_STATUS_OK = 0 };

typedef enum {
    UCT_OPERATION_ADD,
    UCT_OPERATION_AND,
    UCT_OPERATION_OR,
    UCT_OPERATION_XOR,
} uct_operation;
