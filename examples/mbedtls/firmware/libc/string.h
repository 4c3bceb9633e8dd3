/* The part of <string.h> that Mbed TLS uses here. A board with a C library needs none of libc/. */
#ifndef STRING_H
#define STRING_H

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t length);
void *memset(void *to, int value, size_t length);

/* The firmware reaches no call of these, so they are only declared. */
int memcmp(const void *a, const void *b, size_t length);
void *memmove(void *to, const void *from, size_t length);
int strcmp(const char *a, const char *b);
size_t strlen(const char *text);

#endif
