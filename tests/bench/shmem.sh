#!/usr/bin/env bash
# The mended shmem_double_atomic_set beside the library's own 64-bit integer set, and what the
# other OpenSHMEM fixes cost the shortest calls.
set -euo pipefail
# shellcheck source=tests/lib/stack.bash
source "$(dirname "$0")/../lib/stack.bash"

use_stack debian-oshmem
program=$(build tests/bench/shmem.c -O2 -ldl)
export OMPI_MCA_mpi_yield_when_idle=0 OMPI_MCA_opal_common_ucx_opal_mem_hooks=0

echo "OpenSHMEM, median ratio (quartiles). With shmem-atomic-set alone, target 1.05:"
mended 2 MPIMEND_FIX=off MPIMEND_FIX_SHMEM_ATOMIC_SET=on "$program"
echo "With every automatic fix as well:"
mended 2 MPIMEND_FIX_SHMEM_ATOMIC_SET=on "$program" all
