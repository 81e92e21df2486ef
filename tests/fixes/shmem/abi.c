/* Compiles only if our constants are those of the stack's own headers. */
#include "../../../shim/libraries/abi/shmem.h"
#include "../../../shim/libraries/abi/ucx_atomic.h"

#include <shmem.h>
#include <uct/api/uct.h>

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #theirs)

SAME(COMPARE_EQ, SHMEM_CMP_EQ);
SAME(COMPARE_NE, SHMEM_CMP_NE);
SAME(COMPARE_GT, SHMEM_CMP_GT);
SAME(COMPARE_LE, SHMEM_CMP_LE);
SAME(COMPARE_LT, SHMEM_CMP_LT);
SAME(COMPARE_GE, SHMEM_CMP_GE);
SAME(CONTEXT_PRIVATE, SHMEM_CTX_PRIVATE);
SAME(CONTEXT_SERIALIZED, SHMEM_CTX_SERIALIZED);
SAME(THREADS_MULTIPLE, SHMEM_THREAD_MULTIPLE);

SAME(sizeof(uct_status), sizeof(ucs_status_t));
SAME(sizeof(uct_operation), sizeof(uct_atomic_op_t));
SAME(UCT_STATUS_OK, UCS_OK);
SAME(UCT_OPERATION_AND, UCT_ATOMIC_OP_AND);
SAME(UCT_OPERATION_OR, UCT_ATOMIC_OP_OR);
SAME(UCT_OPERATION_XOR, UCT_ATOMIC_OP_XOR);
