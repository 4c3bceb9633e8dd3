/* Mbed TLS includes <stdio.h>, but needs nothing from it in this configuration. */
