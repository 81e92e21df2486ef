/* Each draws one case of its family of calls, runs it, and checks what came of it. */
#pragma once

void collective_case(void);
void communicator_case(void);
void file_case(void);
void file_pointer_case(void);
void neighborhood_case(void);
void one_sided_case(void);
void pack_case(void);
void partitioned_case(void);
void point_to_point_case(void);
void query_case(void);
void reduction_case(void);
void sendrecv_case(void);
void topology_case(void);
