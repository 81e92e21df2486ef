#pragma once

/* Wait until the asynchronous calls that were started on a descriptor have ended. It keeps errno.
 */
void aio_queue_drain(int descriptor);
