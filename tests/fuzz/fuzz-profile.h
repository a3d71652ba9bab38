#pragma once

#include <glib.h>
#include <stdint.h>

/* Aborts if anything is wrong. */
void fuzz_try(const uint8_t *data, size_t size, guint variety);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
