/* Mbed TLS includes <assert.h>, but needs nothing from it in this configuration. */
