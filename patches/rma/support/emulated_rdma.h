/* Open MPI 4's shared memory transport, vader, can imitate puts and gets by messages, and always
 * serves such messages. With btl_vader_single_copy_mechanism=none it does not offer them. */
#pragma once

/* Offer them to osc/rdma for the other ranks of this node, from now on. Point-to-point messages
 * and the windows that osc/sm takes stay as they are. Returns NULL, or why it cannot. */
const char *emulated_rdma_offer(void);
