/* What observe.S and residue.c both need to know. */
#ifndef OBSERVE_H
#define OBSERVE_H

/* The top of the stack that only `afterwards` uses. A dynamic linker's frames would otherwise
 * overwrite what a call has left in its own first few. */
#ifdef __x86_64__
#define AFTERWARDS_BYTES 8192
#else
#define AFTERWARDS_BYTES 0
#endif

#endif
