#include "xgcd.h"

const char *xgcd_status_text(xgcd_status status)
{
    switch (status) {
    case XGCD_OK:
        return "success";
    case XGCD_NO_INVERSE:
        return "no inverse";
    case XGCD_BAD_OPERAND:
        return "operand out of range";
    case XGCD_BAD_ARGUMENT:
        return "bad pointer or zero width";
    case XGCD_TOO_WIDE:
        return "too many bits";
    case XGCD_NO_DEVICE:
        return "no device";
    case XGCD_UNSUPPORTED:
        return "not supported by the device";
    case XGCD_TIMEOUT:
        return "device timed out";
    case XGCD_DEVICE_ERROR:
        return "device error";
    case XGCD_BUSY:
        return "still running";
    case XGCD_DEVICE_FAULT:
        return "fault in the device";
    case XGCD_BUS_FAULT:
        return "fault on the bus";
    }
    return "unknown status";
}
