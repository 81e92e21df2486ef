"""Print the maximum of 5 and 2**64 - 1, each held by one rank as a uint64."""

import numpy
from mpi4py import MPI

mine = numpy.array([2**64 - 1 if MPI.COMM_WORLD.rank else 5], dtype=numpy.uint64)
largest = numpy.zeros_like(mine)
MPI.COMM_WORLD.Allreduce(mine, largest, op=MPI.MAX)
if MPI.COMM_WORLD.rank == 0:
    print(largest[0])
