#include "board.h"

void board_stop(int status)
{
    for (;;)
        *BOARD_STOP = status != 0;
}
