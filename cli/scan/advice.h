/* The last part of scan's text: what to do. */
#pragma once

#include "cli/scan/faults.h"

void advice_print(const struct survey *survey, const struct faults *faults);
