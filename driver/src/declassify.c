/* This is alone in its file, so that a checker of constant time can link its own in its place. */
#include "mask.h"

uint32_t xgcd_declassify(uint32_t value)
{
    return value;
}
