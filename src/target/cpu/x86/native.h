/* A program's native code, as the back end hands it to the loader. Executables hold it, so it is
 * versioned together with <heddle/abi.h>.
 *
 * It is this header, its relocations, and the first `stored_size` bytes of the memory. The rest of
 * the memory is zeros. Code comes first, then constants, then variables, each from a page's start.
 */
#pragma once

#include <stdint.h>

enum { NATIVE_PAGE_SIZE = 4096 };

typedef struct {
    uint64_t size, stored_size, align;
    uint64_t code_size, constants_at, variables_at;
    uint64_t table_at; /* of its HdCpuCode */
    uint64_t relocation_count;
} HdNativeHeader;

typedef enum { NATIVE_BASE, NATIVE_MEMMOVE, NATIVE_MEMSET, NATIVE_ADDRESS_COUNT } HdNativeAddress;

/* The loader adds that address to the 8 bytes at that offset. */
typedef struct {
    uint32_t at;
    HdNativeAddress address;
} HdNativeRelocation;

static inline const HdNativeRelocation *native_relocations(const HdNativeHeader *header)
{
    return (const HdNativeRelocation *)(header + 1);
}

static inline const char *native_memory(const HdNativeHeader *header)
{
    return (const char *)(native_relocations(header) + header->relocation_count);
}
