#include "exec/access.h"

#include "exec/counters.h"
#include "exec/races.h"

enum { NULL_REGION = 1 << 16 };

/* Which bytes of an allocation this launch has read with .nc, and which it has written. */
typedef struct CacheUse {
    uint32_t *bits[2];
    const Inst *latest[2];
} CacheUse;

const char *access_kind_name(AccessKind kind)
{
    return kind == ACCESS_READ ? "read" : kind == ACCESS_WRITE ? "write" : "atomic update";
}

static _Noreturn void refuse(const Access *access, CUresult status, const char *problem,
                             const char *where)
{
    fault(access->site, status, "%s %s of %u byte%s %s", problem, access_kind_name(access->kind),
          access->size, access->size == 1 ? "" : "s", where);
}

static _Noreturn void refuse_out_of_bounds(const Access *access, int64_t offset, const char *what,
                                           uint64_t size)
{
    refuse(access, CUDA_ERROR_ILLEGAL_ADDRESS, "out-of-bounds",
           arena_printf(&access->site.warp->machine->arena, "at offset %lld of %s, which has %llu",
                        (long long)offset, what, (unsigned long long)size));
}

static _Noreturn void refuse_address(const Access *access, uint64_t address, const char *why)
{
    refuse(access, CUDA_ERROR_ILLEGAL_ADDRESS, "invalid",
           arena_printf(&access->site.warp->machine->arena, "at 0x%llx, %s",
                        (unsigned long long)address, why));
}

static _Noreturn void refuse_stray(const Access *access, uint64_t address)
{
    Machine *machine = access->site.warp->machine;
    const Allocation *near = memory_nearest(machine->launch.memory, address);
    if (near && near->bytes)
        refuse_out_of_bounds(access, (int64_t)(address - near->address),
                             near->name ? arena_printf(&machine->arena, "'%s'", near->name)
                                        : "an allocation",
                             near->size);
    refuse_address(access, address,
                   near                            ? "which has been freed"
                   : address < NULL_REGION         ? "through a null pointer"
                   : address >> 32 == POISON >> 32 ? "through an uninitialised pointer"
                                                   : "which is not in global memory");
}

/* Counters must see every access, so with them no region is remembered. */
static bool count(const Access *access, uint64_t offset)
{
    if (!access->site.warp->machine->counters)
        return false;
    counters_note_access(access, offset);
    return true;
}

static void remember(Access *access, uint64_t address, uint64_t size, char *bytes, size_t stride)
{
    access->known_address = address;
    access->known_size = size - access->size + 1;
    access->known_bytes = bytes;
    access->known_stride = stride;
}

/* The read-only cache is not coherent, so it may serve only what the kernel never writes. */
static void check_cache_use(const Access *access, Allocation *allocation, uint64_t offset)
{
    Machine *machine = access->site.warp->machine;
    bool writes = access->kind != ACCESS_READ;
    if (!allocation->usage) {
        VEC_PUSH(&machine->arena, &machine->watched_allocations, allocation);
        allocation->usage = ARENA_NEW(&machine->arena, CacheUse);
    }
    CacheUse *usage = allocation->usage;
    offset += allocation->address % 32; /* so that an aligned access lies within one word */
    if (!usage->bits[writes])
        usage->bits[writes] = ARENA_ARRAY(&machine->arena, uint32_t, allocation->size / 32 + 2);
    uint32_t touched = UINT32_MAX >> (32 - access->size) << offset % 32;
    usage->bits[writes][offset / 32] |= touched;
    usage->latest[writes] = access->site.inst;
    if (usage->bits[!writes] && usage->bits[!writes][offset / 32] & touched)
        fault_with_remark(access->site, CUDA_ERROR_LAUNCH_FAILED,
                          writes ? "write to memory that this kernel reads with ld.global.nc"
                                 : "ld.global.nc of memory that this kernel writes",
                          (Remark){usage->latest[!writes],
                                   writes ? "the latest such read of that allocation is here"
                                          : "the latest write to that allocation is here"});
}

static char *global_bytes(Access *access, uint64_t address)
{
    Machine *machine = access->site.warp->machine;
    const Launch *launch = &machine->launch;
    Allocation *allocation = memory_find(launch->memory, address);
    if (!allocation && launch->memory->reaches_pageable && !is_device_address(address) &&
        address >= NULL_REGION) {
        machine->progressed |= access->is_strong;
        count(access, address);
        return (char *)(uintptr_t)address;
    }
    if (!allocation || !range_holds(allocation->address, allocation->size, address, access->size))
        refuse_stray(access, address);
    if (allocation_is_on_host(allocation))
        machine->progressed |= access->is_strong; /* the host may change it at any time */
    else if (!(launch->reachable_devices >> allocation->device & 1))
        refuse_address(access, address, "on another device without peer access");
    if (allocation->kind == ALLOCATION_CONSTANT && access->kind != ACCESS_READ)
        refuse_address(access, address, "in constant memory");

    uint64_t offset = address - allocation->address;
    bool is_counted = count(access, address);
    if (launch->kernel->reads_noncoherently &&
        (access->kind != ACCESS_READ || inst_has(access->site.inst, S_NC)))
        check_cache_use(access, allocation, offset);
    else if (!is_counted)
        remember(access, allocation->address, allocation->size, allocation->bytes, 0);
    return allocation->bytes + offset;
}

static char *shared_bytes(Access *access, uint64_t address)
{
    const Warp *warp = access->site.warp;
    Machine *machine = warp->machine;
    uint64_t window = (address + (1 << (SHARED_WINDOW_SHIFT - 1))) >> SHARED_WINDOW_SHIFT;
    if (window - 1 >= machine->module->shared.count)
        refuse_address(access, address, "which is not in shared memory");
    Extent extent = machine->shared_layout[window - 1];
    uint64_t offset = address - (window << SHARED_WINDOW_SHIFT);
    const char *name = machine->module->shared.items[window - 1].name;
    if (!range_holds(0, extent.size, offset, access->size))
        refuse_out_of_bounds(
            access, (int64_t)offset,
            window == 1 ? name : arena_printf(&machine->arena, "shared variable '%s'", name),
            extent.size);
    if (warp->block->history)
        races_check(access, extent.offset + (uint32_t)offset, name, (uint32_t)offset);
    count(access, extent.offset + offset);
    return warp->block->shared + extent.offset + offset;
}

/* `given` is the address as the instruction has it, which may be generic. */
static char *local_bytes(Access *access, uint64_t address, uint64_t given)
{
    const Warp *warp = access->site.warp;
    uint64_t offset = address - LOCAL_ORIGIN;
    if (!range_holds(0, warp->frame->top, offset, access->size))
        refuse_out_of_bounds(access, (int64_t)offset, "the thread's local memory",
                             warp->frame->top);
    if (access->kind == ACCESS_UPDATE)
        refuse(access, CUDA_ERROR_INVALID_ADDRESS_SPACE, "invalid", "in local memory");
    if (!count(access, offset))
        remember(access, given - offset, warp->frame->top, warp->local, warp->local_stride);
    return lane_local(warp, access->site.lane) + offset;
}

static char *read_only_bytes(Access *access, uint64_t offset, uint64_t given, char *bytes,
                             uint32_t size, const char *what)
{
    if (!range_holds(0, size, offset, access->size))
        refuse_out_of_bounds(access, (int64_t)offset, what, size);
    if (access->kind != ACCESS_READ)
        refuse(access, CUDA_ERROR_ILLEGAL_ADDRESS, "invalid", "to the kernel's parameters");
    remember(access, given - offset, size, bytes, 0);
    return bytes + offset;
}

Suffix space_of_generic(uint64_t address)
{
    uint64_t window = (address - GENERIC_WINDOWS) >> 32;
    return window == S_SHARED || window == S_LOCAL || window == S_PARAM ? (Suffix)window : S_GLOBAL;
}

char *access_check(Access *access, unsigned lane, uint64_t address)
{
    Machine *machine = access->site.warp->machine;
    const Module *module = machine->module;
    uint64_t given = address;
    Suffix space = access->space;
    if (!space) {
        space = space_of_generic(address);
        address = space == S_GLOBAL ? address : (uint32_t)address;
    }
    access->site.lane = lane;
    access->found_space = space;
    access->known_size = 0;
    /* An uninitialised pointer is also misaligned, but that is not what is wrong with it. */
    if (address & (access->size - 1) && address >> 32 != POISON >> 32)
        refuse(access, CUDA_ERROR_MISALIGNED_ADDRESS, "misaligned",
               arena_printf(&machine->arena, "at 0x%llx", (unsigned long long)given));
    switch (space) {
    case S_SHARED: return shared_bytes(access, address);
    case S_LOCAL: return local_bytes(access, address, given);
    case S_PARAM:
        return read_only_bytes(access, address - PARAM_ORIGIN, given, machine->launch.parameters,
                               machine->launch.kernel->parameter_bytes, "the kernel's parameters");
    case S_CONST:
        return read_only_bytes(access, address - CONST_ORIGIN, given,
                               module->constant_bank ? module->constant_bank->bytes : NULL,
                               module->constant_bytes, "constant memory");
    default: return global_bytes(access, address);
    }
}

void access_require_shared(const Access *access)
{
    if (access->found_space != S_SHARED)
        refuse(access, CUDA_ERROR_INVALID_ADDRESS_SPACE, "invalid", "outside shared memory");
}
