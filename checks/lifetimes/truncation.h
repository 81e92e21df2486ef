#pragma once

/* One of Open MPI's transports has been given more bytes than their receive has room for. */
void truncation_note_overrun(void);
