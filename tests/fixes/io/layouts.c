/* Our copies of Open MPI's and UCX's structs, against their headers. It only has to compile. */
#include <ompi_config.h>

#include <ompi/file/file.h>
#include <ompi/mca/bml/bml.h>
#include <ompi/mca/common/ompio/common_ompio.h>
#include <ompi/mca/fbtl/fbtl.h>
#include <ompi/mca/osc/osc.h>
#include <ompi/proc/proc.h>
#include <ompi/request/request.h>
#include <ompi/win/win.h>
#include <opal/mca/shmem/shmem_types.h>
#include <ucp/api/ucp.h>

#include "shim/libraries/abi/ompio.h"
#include "shim/libraries/abi/open_mpi_bml.h"
#include "shim/libraries/abi/open_mpi_request.h"
#include "shim/libraries/abi/osc_sm.h"
#include "shim/libraries/abi/ucp_datatype.h"
#include "shim/libraries/abi/ucp_memory.h"

#define SAME(ours, theirs) _Static_assert((size_t)(ours) == (size_t)(theirs), #theirs)
#define IN_FILE(field) (OMPIO_STATE_OFFSET + offsetof(struct ompio_state, field))
#define IN_MODULE(field) (offsetof(mca_fbtl_base_module_t, field) / sizeof(any_fn))

SAME(offsetof(struct ompio_file, descriptor), offsetof(ompio_file_t, fd));
SAME(offsetof(struct ompio_file, handle), offsetof(ompio_file_t, f_fh));
SAME(offsetof(struct ompio_file, name), offsetof(ompio_file_t, f_filename));
SAME(IN_FILE(is_atomic), offsetof(ompio_file_t, f_atomicity));
SAME(OMPIO_FLAG_LOCK_ENTIRE_FILE, OMPIO_LOCK_ENTIRE_FILE);
SAME(OMPIO_IPWRITEV, IN_MODULE(fbtl_ipwritev));
SAME(IN_FILE(flags), offsetof(ompio_file_t, f_flags));
SAME(IN_FILE(pieces), offsetof(ompio_file_t, f_io_array));
SAME(IN_FILE(piece_count), offsetof(ompio_file_t, f_num_of_io_entries));
SAME(IN_FILE(fbtl_module), offsetof(ompio_file_t, f_fbtl));
SAME(IN_FILE(fcoll_module), offsetof(ompio_file_t, f_fcoll));
SAME(OMPIO_READ_ALL * sizeof(any_fn), offsetof(mca_fcoll_base_module_t, fcoll_file_read_all));
SAME(sizeof(ompi_file_t) - sizeof(void *), offsetof(ompi_file_t, f_io_selected_data));
SAME(sizeof(struct ompio_piece), sizeof(mca_common_ompio_io_array_t));
SAME(offsetof(struct ompio_piece, offset), offsetof(mca_common_ompio_io_array_t, offset));
SAME(offsetof(struct ompio_piece, length), offsetof(mca_common_ompio_io_array_t, length));
SAME(OMPIO_FLAG_LOCK_NEVER, OMPIO_LOCK_NEVER);
SAME(OMPIO_FLAG_COLLECTIVE, OMPIO_COLLECTIVE_OP);
SAME(OMPIO_PREADV, IN_MODULE(fbtl_preadv));
SAME(OMPIO_IPREADV, IN_MODULE(fbtl_ipreadv));
SAME(OMPIO_PWRITEV, IN_MODULE(fbtl_pwritev));

SAME(offsetof(struct ucp_map_request, address), offsetof(ucp_mem_map_params_t, address));
SAME(offsetof(struct ucp_map_request, length), offsetof(ucp_mem_map_params_t, length));
SAME(offsetof(struct ucp_map_request, flags), offsetof(ucp_mem_map_params_t, flags));
SAME(offsetof(struct ucp_map_facts, address), offsetof(ucp_mem_attr_t, address));
SAME(offsetof(struct ucp_map_facts, length), offsetof(ucp_mem_attr_t, length));
SAME(sizeof(struct ucp_packing), sizeof(ucp_generic_dt_ops_t));
SAME(offsetof(struct ucp_packing, pack), offsetof(ucp_generic_dt_ops_t, pack));
SAME(offsetof(struct ucp_packing, unpack), offsetof(ucp_generic_dt_ops_t, unpack));
SAME(UCP_STATUS_TRUNCATED, UCS_ERR_MESSAGE_TRUNCATED);
SAME(MAP_HAS_ADDRESS, UCP_MEM_MAP_PARAM_FIELD_ADDRESS);
SAME(MAP_HAS_ADDRESS, UCP_MEM_ATTR_FIELD_ADDRESS);
SAME(MAP_HAS_LENGTH, UCP_MEM_ATTR_FIELD_LENGTH);
SAME(MAP_HAS_FLAGS, UCP_MEM_MAP_PARAM_FIELD_FLAGS);
SAME(MAP_FLAG_ALLOCATE, UCP_MEM_MAP_ALLOCATE);

SAME(sizeof(ompi_file_t) >= OMPI_FILE_NAME_REACH, true);
SAME(offsetof(ompi_file_t, f_io_selected_component.v2_0_0.io_version.mca_component_name) +
             sizeof "ompio" <=
         OMPI_FILE_NAME_REACH,
     true);

SAME(offsetof(struct open_mpi_request, kind), offsetof(ompi_request_t, req_type));
SAME(offsetof(struct open_mpi_request, error), offsetof(ompi_request_t, req_status.MPI_ERROR));
SAME(offsetof(struct open_mpi_request, free), offsetof(ompi_request_t, req_free));
SAME(offsetof(struct open_mpi_request, completion_data),
     offsetof(ompi_request_t, req_complete_cb_data));
SAME(offsetof(struct open_mpi_request, owner), offsetof(ompi_request_t, req_mpi_object));
SAME(offsetof(struct open_mpi_request_functions, test_all),
     offsetof(ompi_request_fns_t, req_test_all));
SAME(OPEN_MPI_FILE_REQUEST, OMPI_REQUEST_IO);

SAME(WINDOW_MODULE_OFFSET, offsetof(ompi_win_t, w_osc_module));
SAME(offsetof(struct osc_sm_module, free), offsetof(ompi_osc_base_module_t, osc_free));
SAME(offsetof(struct osc_sm_module, comm), sizeof(ompi_osc_base_module_t));
SAME(sizeof((struct osc_sm_module *)0)->segment_description, sizeof(opal_shmem_ds_t));

#define IN_TRANSPORT(ours, theirs) \
    SAME(offsetof(struct btl_transport, ours), offsetof(mca_btl_base_module_t, theirs))
IN_TRANSPORT(flags, btl_flags);
IN_TRANSPORT(remove_processes, btl_del_procs);
IN_TRANSPORT(entries[BTL_PUT], btl_put);
IN_TRANSPORT(entries[BTL_GET], btl_get);
IN_TRANSPORT(entries[BTL_ATOMIC], btl_atomic_op);
IN_TRANSPORT(entries[BTL_FETCH], btl_atomic_fop);
IN_TRANSPORT(entries[BTL_SWAP], btl_atomic_cswap);
SAME(BTL_FLAGS_RDMA, MCA_BTL_FLAGS_RDMA);
SAME(sizeof(struct bml_way), sizeof(mca_bml_base_btl_t));
SAME(offsetof(struct bml_way, peer), offsetof(mca_bml_base_btl_t, btl_endpoint));
SAME(offsetof(struct bml_endpoint, process), offsetof(mca_bml_base_endpoint_t, btl_proc));
SAME(offsetof(struct bml_endpoint, eager.count),
     offsetof(mca_bml_base_endpoint_t, btl_eager.arr_size));
SAME(offsetof(struct bml_endpoint, rdma.room),
     offsetof(mca_bml_base_endpoint_t, btl_rdma.arr_reserve));
SAME(offsetof(struct bml_endpoint, rdma.items),
     offsetof(mca_bml_base_endpoint_t, btl_rdma.bml_btls));
SAME(offsetof(struct open_mpi_process, endpoint),
     offsetof(ompi_proc_t, proc_endpoints[OMPI_PROC_ENDPOINT_TAG_BML]));
