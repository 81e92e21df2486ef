#pragma once

/* Take back what library_parameter set, so that no child process inherits it. */
void parameters_withdraw(void);
