/* Messages that have arrived, and for which no receive is ever made. */
#pragma once

/* Collective over MPI_COMM_WORLD, in MPI_Finalize. Each such message is reported by its sender. */
void unreceived_tell_senders(void);
