/* What a process reports of itself: the job's line in syslog, and its counts at exit. */
#pragma once

/* This process has called one of our libraries. */
void summary_begin(void);

void summary_record_job(void);
