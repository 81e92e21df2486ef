/* A window over the program's memory and a dynamic one, each of one process, with Debian's choice
 * of components. Right: they are made, have the program's attributes, and serve each kind of epoch.
 *
 * fix: win-create-one-rank
 * ranks: 1
 * environment: OMPI_MCA_osc=^ucx,pt2pt
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-4.1.6
 * also refused on: openmpi-5.0.11
 */
#include "collective.h"

static int cells[2];

static void use(MPI_Win window, MPI_Aint second, int flavor)
{
    int value = 20, old = 0, found, *told;
    MPI_Group self;
    MPI_Win_get_attr(window, MPI_WIN_CREATE_FLAVOR, &told, &found);
    compare(*told, flavor, "the flavor");
    MPI_Win_get_attr(window, MPI_WIN_BASE, &told, &found);
    compare(told == (flavor == MPI_WIN_FLAVOR_CREATE ? cells : MPI_BOTTOM), 1, "the base");
    MPI_Win_fence(0, window);
    MPI_Put(&value, 1, MPI_INT, 0, second, 1, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Fetch_and_op(&value, &old, MPI_INT, 0, second, MPI_SUM, window);
    MPI_Win_unlock(0, window);
    MPI_Win_get_group(window, &self);
    MPI_Win_post(self, 0, window);
    MPI_Win_start(self, 0, window);
    MPI_Accumulate(&value, 1, MPI_INT, 0, second, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    MPI_Group_free(&self);
    compare(old, 20, "the fetched value");
    compare(cells[0] + cells[1], 60, "the sum");
    if (flavor == MPI_WIN_FLAVOR_DYNAMIC)
        compare(MPI_Win_detach(window, cells), MPI_SUCCESS, "MPI_Win_detach");
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    MPI_Win window;
    MPI_Aint address;
    MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    use(window, 1, MPI_WIN_FLAVOR_CREATE);
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_attach(window, cells, sizeof cells);
    MPI_Get_address(&cells[1], &address);
    use(window, address, MPI_WIN_FLAVOR_DYNAMIC);
    return finish();
}
