/* printf for kernels, whose arguments come in 8-byte slots. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Returns what printf would. */
int32_t print_slots(FILE *file, const char *format, const void *slots);

/* For a call that a GPU has recorded, where a string's slot holds an offset into the record. */
void print_recorded(FILE *file, const char *format, const void *slots, const char *record,
                    size_t record_size);

/* The device library's assert is an abort with the C library's wording. */
bool print_is_assertion(const char *abort_message);
