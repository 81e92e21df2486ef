/* Serial MPI stubs, as solvers ship them. Each answers with a number of its own. */
int MPI_Init(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    return 101;
}

int MPI_Barrier(int comm)
{
    return 102 + comm;
}

int MPI_Reduce(const void *in, void *out, int count, int type, int op, int root, int comm)
{
    (void)in, (void)out;
    return 103 + count + type + op + root + comm;
}
