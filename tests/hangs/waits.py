"""A misuse on two lines, and then a receive that nothing matches."""
from mpi4py import MPI


def exchange():
    for tag in (-5, -5):
        try:
            MPI.COMM_WORLD.Send(bytearray(1), 0, tag)  # first
        except MPI.Exception:
            pass
    try:
        MPI.COMM_WORLD.Send(bytearray(1), 0, -5)  # second
    except MPI.Exception:
        pass
    MPI.COMM_WORLD.Recv(bytearray(1), 0, 7)  # waits


exchange()
