/* A program, or a plug-in, that must reach the stubs. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Barrier(int comm);
int MPI_Reduce(const void *in, void *out, int count, int type, int op, int root, int comm);

int work(void)
{
    return (MPI_Init(NULL, NULL) != 101) + (MPI_Barrier(1) != 103) +
           (MPI_Reduce((void *)-1, NULL, 1, 2, 3, 4, 5) != 118);
}

/* A tail call, whose return address is the host's. */
int tail(void)
{
    return MPI_Barrier(-102);
}

int main(void)
{
    const int wrong = work() + tail();
    puts(wrong ? "FAIL" : "PASS");
    return wrong;
}
