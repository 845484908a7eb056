/* Prints the records that a GPU's kernels leave in an HdGpuOutput. */
#pragma once

#include "runtime/base.h"

#include <heddle/gpu_abi.h>
#include <stdio.h>

/* The room for records, which the named setting may change. */
size_t gpu_output_room(const char *setting);
/* Of a whole buffer. It starts zeroed, and its last word stays so, which ends any string that a
 * stray store has spoilt. */
size_t gpu_output_size(size_t room);

bool gpu_output_has_news(const HdGpuOutput *output);
/* Those between two offsets. A gap may be a record that is still being written. Returns the offset
 * that it has reached. */
size_t gpu_output_print(FILE *file, const HdGpuOutput *output, size_t begin, size_t end,
                        bool stops_at_gap);
/* Warns if records were lost, of the `used` bytes that the kernel wanted to write. */
void gpu_output_report_loss(const HdSite *site, const HdGpuOutput *output, size_t used, size_t room,
                            const char *setting);
