#pragma once

#include <stddef.h>
#include <stdint.h>

/* Loads the bytes as a profile, asks it every question, and aborts on a wrong answer. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
