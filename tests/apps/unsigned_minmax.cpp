// Print the minimum of 5 and SIZE_MAX, each held by one rank.
#include <boost/mpi.hpp>
#include <cstdint>
#include <iostream>

int main(int argc, char **argv)
{
    const boost::mpi::environment environment(argc, argv);
    const boost::mpi::communicator world;
    const size_t mine = world.rank() ? SIZE_MAX : 5;
    const size_t least = all_reduce(world, mine, boost::mpi::minimum<size_t>());
    if (world.rank() == 0)
        std::cout << least << '\n';
}
