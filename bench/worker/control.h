/* A fixed piece of work that uses no FFT library. When it slows down with a CPU case, the machine is the
 * cause. */
#pragma once

/* Does it once, in about a tenth of a millisecond. It leaves the core's first cache full of its own data. */
double control_time_ms(void);
