/* Mbed TLS includes <stdlib.h>, but needs nothing from it in this configuration. */
