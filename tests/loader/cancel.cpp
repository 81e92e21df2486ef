// A C++ program, in which pthread_exit must still unwind: a preloaded libunwind would break that.
#include "in_place.h"

#include <pthread.h>

namespace
{
struct Witness {
    bool &destroyed;
    ~Witness()
    {
        destroyed = true;
    }
};

void *leave(void *destroyed)
{
    const Witness witness{*static_cast<bool *>(destroyed)};
    pthread_exit(nullptr);
}
} // namespace

int main(int argc, char **argv)
{
    bool destroyed = false;
    pthread_t thread;
    MPI_Init(&argc, &argv);
    const int wrong = reduce_to_last(MPI_COMM_WORLD);
    pthread_create(&thread, nullptr, leave, &destroyed);
    pthread_join(thread, nullptr);
    MPI_Finalize();
    return verdict(wrong + !destroyed);
}
