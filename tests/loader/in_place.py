"""An in-place reduce to rank 1, and a call with arrays of counts, from mpi4py."""
from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
values = array("d", [world.rank + 1] * 1000)
if world.rank == 1:
    world.Reduce(MPI.IN_PLACE, values, root=1)
else:
    world.Reduce(values, None, root=1)

gathered = array("i", [0] * 4)
world.Iallgatherv(array("i", [7] * (world.rank + 1)), [gathered, [1, 2], [0, 2], MPI.INT]).Wait()
if MPI.Get_version() < (4, 0) and hasattr(MPI, "Session"):
    try:
        MPI.Session.Init()
        print("FAIL a session began on an MPI-3 library")
    except NotImplementedError:
        pass

if world.rank == 1:
    print("PASS" if set(values) == {3.0} and list(gathered) == [7, 0, 7, 7] else "FAIL")
