/* A job's own choice of the library's algorithms and transports. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Sets variables, so it comes before MPI starts. A variable that the user has set stays. */
void tuning_draw(uint64_t seed, uint64_t job, unsigned without_features);

bool tuning_wants_threads(void);

/* Adds the job's features and variables to the case under way. */
void tuning_tell(void);
