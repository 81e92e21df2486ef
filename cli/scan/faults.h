/* The faults that a survey found, in the order in which an administrator wants them. */
#pragma once

#include "cli/scan/survey.h"

struct fault {
    const struct fix *fix;
    const struct library *library;
    struct judgement judgement;
    bool is_imported, is_shown;
};

struct faults {
    struct fault *items; /* the worst harm first; free it */
    size_t count, imported, shown;
};

/* Those of imported calls are shown, or all if the target imports none of our libraries' calls. */
struct faults faults_of(const struct survey *survey, bool shows_all);

/* What `mpimend run` would make of one. */
enum prospect { CAN_BE_MENDED, CAN_BE_PARTLY_MENDED, STAYS_UNMENDED };

enum prospect fault_prospect(const struct fault *fault);
