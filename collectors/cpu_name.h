/* What to call a processor. */
#pragma once

/* From the text of /proc/cpuinfo; NULL if that says nothing. Arm's cores have only numbers there, and a chip
 * with cores of several kinds is named for all: "Arm Cortex-A725 + Arm Cortex-X925". Free it. */
char *cpu_name_from(const char *cpuinfo);
