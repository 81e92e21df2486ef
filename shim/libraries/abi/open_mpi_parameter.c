#include "shim/libraries/abi/open_mpi_parameter.h"

typedef int find_fn(const char *name, int *index);
typedef int get_fn(int index, const void **variable, void *source, const char **file);

const void *open_mpi_parameter(const char *name)
{
    search_list within = library_of(API_MPI)->search_list;
    find_fn *const find = (find_fn *)search_list_find(within, "mca_base_var_find_by_name", "");
    get_fn *const get = (get_fn *)search_list_find(within, "mca_base_var_get_value", "");
    const void *variable;
    int index;
    return find && get && find(name, &index) == 0 && get(index, &variable, NULL, NULL) == 0
               ? variable
               : NULL;
}
