#include "standard_io.h"

#if __STDC_HOSTED__
#include <stdio.h>

int take(void *memory, size_t bytes)
{
    return fread(memory, 1, bytes, stdin) == bytes;
}

int give(const void *memory, size_t bytes)
{
    return fwrite(memory, 1, bytes, stdout) == bytes;
}

#else /* Linux on Arm or RISC-V. */
#include "system_call.h"

static int move(long number, long file, long address, long bytes)
{
    while (bytes > 0) {
        const long moved = system_call(number, file, address, bytes, 0);
        if (moved <= 0)
            return 0;
        address += moved;
        bytes -= moved;
    }
    return 1;
}

/* cppcheck-suppress constParameterPointer */
int take(void *memory, size_t bytes)
{
    return move(READ, 0, (long)memory, (long)bytes);
}

int give(const void *memory, size_t bytes)
{
    return move(WRITE, 1, (long)memory, (long)bytes);
}

int main(void);

void _start(void)
{
    system_call(EXIT, main(), 0, 0, 0);
}
#endif
