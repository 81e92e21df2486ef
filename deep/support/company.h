/* Other things that a program does while it makes the calls of a case. */
#pragma once

/* Every rank calls both. The second is harmless without the first. */
void company_arrive(void);
void company_leave(void);
