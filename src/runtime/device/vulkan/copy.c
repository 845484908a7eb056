/* Copies and fills. The host does them itself in memory that it has mapped. The rest it reaches
 * through staging buffers, on the transfer queues, so that kernels run meanwhile. */
#include "runtime/device/cpu/cpu.h"
#include "runtime/device/staging.h"
#include "runtime/device/vulkan/queue.h"

#include <stdlib.h>

enum { WORD = sizeof(uint32_t), ROWS_PER_BATCH = 1024 };

/* One side of a copy. */
typedef struct {
    HdBox box;       /* its address is an offset in `buffer`, if there is one */
    VkBuffer buffer; /* none for the program's own memory */
    char *host;      /* its first byte, if the host can reach that */
} HdSide;

/* ---- Boxes ---- */

static size_t row_count(struct cudaExtent extent)
{
    return extent.height * extent.depth;
}

static uint64_t row_at(const HdSide *side, struct cudaExtent extent, size_t row)
{
    return box_row(side->box, row % extent.height, row / extent.height);
}

static char *row_on_host(const HdSide *side, struct cudaExtent extent, size_t row)
{
    return side->host + (row_at(side, extent, row) - side->box.address);
}

/* From its first byte to its last. */
static size_t reach_of(HdBox box, struct cudaExtent extent)
{
    return box_row(box, extent.height - 1, extent.depth - 1) - box.address + extent.width;
}

static bool is_dense(HdBox box, struct cudaExtent extent)
{
    return reach_of(box, extent) == box_size(extent) &&
           (extent.height == 1 || box.pitch == extent.width);
}

static HdSide host_side(HdBox box)
{
    return (HdSide){box, .host = (char *)box.address};
}

static HdSide side_within(const HdVulkanAllocation *allocation, HdBox box)
{
    size_t offset = box.address - allocation->address;
    box.address = allocation->offset + offset;
    return (HdSide){box, allocation->buffer, allocation->host ? allocation->host + offset : NULL};
}

static VkResult find_side(HdVulkanGpu *gpu, HdBox box, struct cudaExtent extent, HdSide *side)
{
    HdVulkanAllocation allocation;
    if (!vulkan_locate(gpu, box.address, &allocation) ||
        reach_of(box, extent) > allocation.address + allocation.size - box.address)
        return VULKAN_BAD_ADDRESS;
    *side = side_within(&allocation, box);
    return VK_SUCCESS;
}

static HdQueueRole role_for(HdDirection direction)
{
    return direction == COPY_TO_DEVICE ? QUEUE_UPLOAD : QUEUE_DOWNLOAD;
}

/* ---- One long row, staged ---- */

typedef struct {
    HdStaging staging;
    HdVulkanGpu *gpu;
    HdVulkanAllocation buffers[2];
    HdVulkanBatch *batches[2]; /* that are under way */
    VkBuffer device;
    VkDeviceSize offset;
    VkResult result; /* the first failure */
} HdStagedRow;

static bool succeeds(HdStagedRow *row, VkResult result)
{
    if (row->result == VK_SUCCESS)
        row->result = result;
    return result == VK_SUCCESS;
}

static bool start_moving(HdStaging *staging, size_t buffer, size_t offset, size_t size)
{
    HdStagedRow *row = (HdStagedRow *)staging;
    HdVulkanBatch *batch;
    if (!succeeds(row, vulkan_begin_copies(row->gpu, role_for(staging->direction), &batch)))
        return false;
    const HdVulkanAllocation *staged = &row->buffers[buffer];
    if (staging->direction == COPY_TO_DEVICE)
        row->gpu->api.CmdCopyBuffer(batch->commands, staged->buffer, row->device, 1,
                                    &(VkBufferCopy){staged->offset, row->offset + offset, size});
    else
        row->gpu->api.CmdCopyBuffer(batch->commands, row->device, staged->buffer, 1,
                                    &(VkBufferCopy){row->offset + offset, staged->offset, size});
    if (!succeeds(row, vulkan_submit(batch)))
        return false;
    row->batches[buffer] = batch;
    return true;
}

static bool wait_until_moved(HdStaging *staging, size_t buffer)
{
    HdStagedRow *row = (HdStagedRow *)staging;
    HdVulkanBatch *batch = row->batches[buffer];
    row->batches[buffer] = NULL;
    return !batch || succeeds(row, vulkan_wait(batch));
}

static VkResult stage_row(HdVulkanGpu *gpu, HdDirection direction, char *host, VkBuffer device,
                          VkDeviceSize offset, size_t size)
{
    if (direction == COPY_TO_DEVICE && vulkan_can_put_off(offset, size))
        return vulkan_put_off_upload(gpu, device, offset, host, size);
    HdStagedRow row = {{direction, .start_moving = start_moving, .wait = wait_until_moved},
                       gpu,
                       .device = device,
                       .offset = offset};
    size_t chunk_size = staging_chunk_size(size), needed = size > chunk_size ? 2 : 1, count = 0;
    for (; count < needed &&
           succeeds(&row, vulkan_allocate(gpu, VULKAN_MAPPED, chunk_size, 1, &row.buffers[count]));
         count++)
        row.staging.buffers[count] = row.buffers[count].host;
    if (count == needed)
        staging_copy(&row.staging, host, size);
    for (size_t i = 0; i < count; i++) {
        wait_until_moved(&row.staging, i);
        vulkan_release(gpu, row.buffers[i].address);
    }
    return row.result;
}

/* ---- Many rows ---- */

typedef struct {
    HdSide to, from;
    struct cudaExtent extent;
} HdRows;

static void copy_on_host(const HdRows *rows)
{
    for (size_t row = 0; row < row_count(rows->extent); row++)
        cpu_copy(row_on_host(&rows->to, rows->extent, row),
                 row_on_host(&rows->from, rows->extent, row), rows->extent.width);
}

static VkResult copy_regions(HdVulkanGpu *gpu, HdQueueRole role, VkBuffer to, VkBuffer from,
                             const VkBufferCopy *regions, size_t count)
{
    HdVulkanBatch *batch;
    VULKAN_TRY(vulkan_begin_copies(gpu, role, &batch));
    gpu->api.CmdCopyBuffer(batch->commands, from, to, (uint32_t)count, regions);
    return vulkan_finish(batch);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Within its own memory, the compute queue is faster than a transfer queue. */
static VkResult copy_on_gpu(HdVulkanGpu *gpu, const HdRows *rows)
{
    HdQueueRole role = !rows->to.host == !rows->from.host ? QUEUE_COMPUTE
                       : rows->to.host                    ? QUEUE_DOWNLOAD
                                                          : QUEUE_UPLOAD;
    VkBufferCopy regions[ROWS_PER_BATCH];
    for (size_t first = 0, total = row_count(rows->extent); first < total;
         first += ROWS_PER_BATCH) {
        size_t count = smaller(total - first, ROWS_PER_BATCH);
        for (size_t i = 0; i < count; i++)
            regions[i] =
                (VkBufferCopy){row_at(&rows->from, rows->extent, first + i),
                               row_at(&rows->to, rows->extent, first + i), rows->extent.width};
        VULKAN_TRY(copy_regions(gpu, role, rows->to.buffer, rows->from.buffer, regions, count));
    }
    return VK_SUCCESS;
}

/* They lie side by side in the staging buffer. */
static VkResult stage_short_rows(HdVulkanGpu *gpu, const HdRows *rows,
                                 const HdVulkanAllocation *staged, size_t first, size_t count)
{
    VkBufferCopy regions[ROWS_PER_BATCH];
    size_t width = rows->extent.width;
    if (rows->from.host) {
        for (size_t i = 0; i < count; i++) {
            memcpy(staged->host + i * width, row_on_host(&rows->from, rows->extent, first + i),
                   width);
            regions[i] = (VkBufferCopy){staged->offset + i * width,
                                        row_at(&rows->to, rows->extent, first + i), width};
        }
        return copy_regions(gpu, QUEUE_UPLOAD, rows->to.buffer, staged->buffer, regions, count);
    }
    for (size_t i = 0; i < count; i++)
        regions[i] = (VkBufferCopy){row_at(&rows->from, rows->extent, first + i),
                                    staged->offset + i * width, width};
    VULKAN_TRY(
        copy_regions(gpu, QUEUE_DOWNLOAD, staged->buffer, rows->from.buffer, regions, count));
    for (size_t i = 0; i < count; i++)
        memcpy(row_on_host(&rows->to, rows->extent, first + i), staged->host + i * width, width);
    return VK_SUCCESS;
}

/* Between the program's own memory and memory that the host has not mapped. */
static VkResult stage_rows(HdVulkanGpu *gpu, const HdRows *rows)
{
    HdDirection direction = rows->from.host ? COPY_TO_DEVICE : COPY_FROM_DEVICE;
    const HdSide *host = rows->from.host ? &rows->from : &rows->to;
    const HdSide *device = rows->from.host ? &rows->to : &rows->from;
    size_t total = row_count(rows->extent), width = rows->extent.width;
    size_t together = smaller(smaller(total, ROWS_PER_BATCH), STAGING_LARGEST_CHUNK / width);
    if (together <= 1) {
        for (size_t row = 0; row < total; row++)
            VULKAN_TRY(stage_row(gpu, direction, row_on_host(host, rows->extent, row),
                                 device->buffer, row_at(device, rows->extent, row), width));
        return VK_SUCCESS;
    }
    HdVulkanAllocation staged;
    VULKAN_TRY(vulkan_allocate(gpu, VULKAN_MAPPED, together * width, 1, &staged));
    VkResult result = VK_SUCCESS;
    for (size_t first = 0; first < total && result == VK_SUCCESS; first += together)
        result = stage_short_rows(gpu, rows, &staged, first, smaller(total - first, together));
    vulkan_release(gpu, staged.address);
    return result;
}

static VkResult copy_rows(HdVulkanGpu *gpu, const HdRows *rows)
{
    bool is_on_gpu = rows->to.buffer && rows->from.buffer;
    if (rows->to.host && rows->from.host && (!is_on_gpu || gpu->is_software)) {
        copy_on_host(rows);
        return VK_SUCCESS;
    }
    return is_on_gpu ? copy_on_gpu(gpu, rows) : stage_rows(gpu, rows);
}

/* Vulkan forbids an overlap, and other devices do as memmove does. */
static VkResult copy_through_host(HdVulkanGpu *gpu, const HdRows *rows)
{
    void *memory = malloc(box_size(rows->extent));
    if (!memory)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    HdSide between =
        host_side((HdBox){(uintptr_t)memory, rows->extent.width, .rows = rows->extent.height});
    VkResult result = copy_rows(gpu, &(HdRows){between, rows->from, rows->extent});
    if (result == VK_SUCCESS)
        result = copy_rows(gpu, &(HdRows){rows->to, between, rows->extent});
    free(memory);
    return result;
}

static bool may_overlap(const HdRows *rows)
{
    HdBox to = rows->to.box, from = rows->from.box;
    return rows->to.buffer == rows->from.buffer &&
           to.address < from.address + reach_of(from, rows->extent) &&
           from.address < to.address + reach_of(to, rows->extent);
}

VkResult vulkan_copy_box(HdVulkanGpu *gpu, const HdBoxCopy *copy)
{
    VULKAN_TRY(vulkan_start(gpu));
    HdRows rows = {host_side(copy->to), host_side(copy->from), copy->extent};
    if (is_dense(copy->to, copy->extent) && is_dense(copy->from, copy->extent))
        rows.extent = (struct cudaExtent){box_size(copy->extent), 1, 1};
    if (copy->direction != COPY_FROM_DEVICE)
        VULKAN_TRY(find_side(gpu, copy->to, rows.extent, &rows.to));
    if (copy->direction != COPY_TO_DEVICE)
        VULKAN_TRY(find_side(gpu, copy->from, rows.extent, &rows.from));
    if (!(rows.to.buffer || rows.to.host) || !(rows.from.buffer || rows.from.host))
        return VULKAN_BAD_ADDRESS;
    return may_overlap(&rows) ? copy_through_host(gpu, &rows) : copy_rows(gpu, &rows);
}

VkResult vulkan_copy(HdVulkanGpu *gpu, HdDirection direction, uint64_t to, uint64_t from,
                     size_t size)
{
    HdBoxCopy copy = {{.address = to}, {.address = from}, {size, 1, 1}, direction};
    return size ? vulkan_copy_box(gpu, &copy) : VK_SUCCESS;
}

/* ---- Fills ---- */

/* vkCmdFillBuffer takes whole words, so the bytes at each end are copied from `word`. */
static void fill_row(const HdVulkanBatch *batch, VkBuffer buffer, VkDeviceSize begin, size_t size,
                     const HdVulkanAllocation *word)
{
    const HdVulkanApi *api = &batch->gpu->api;
    size_t head = smaller(align_up(begin, WORD) - begin, size);
    size_t tail = (size - head) % WORD, body = size - head - tail;
    if (head)
        api->CmdCopyBuffer(batch->commands, word->buffer, buffer, 1,
                           &(VkBufferCopy){word->offset, begin, head});
    if (body)
        api->CmdFillBuffer(batch->commands, buffer, begin + head, body,
                           0x01010101u * (uint8_t)*word->host);
    if (tail)
        api->CmdCopyBuffer(batch->commands, word->buffer, buffer, 1,
                           &(VkBufferCopy){word->offset, begin + head + body, tail});
}

static VkResult fill_on_gpu(HdVulkanGpu *gpu, const HdSide *side, struct cudaExtent extent,
                            const HdVulkanAllocation *word)
{
    for (size_t row = 0; row < extent.height;) {
        HdVulkanBatch *batch;
        VULKAN_TRY(vulkan_begin_copies(gpu, QUEUE_COMPUTE, &batch));
        for (size_t end = smaller(row + ROWS_PER_BATCH, extent.height); row < end; row++)
            fill_row(batch, side->buffer, row_at(side, extent, row), extent.width, word);
        VULKAN_TRY(vulkan_finish(batch));
    }
    return VK_SUCCESS;
}

VkResult vulkan_fill(HdVulkanGpu *gpu, HdBox box, size_t width, size_t height, uint8_t value)
{
    VULKAN_TRY(vulkan_start(gpu));
    if (!width || !height)
        return VK_SUCCESS;
    struct cudaExtent extent = {width, height, 1};
    if (is_dense(box, extent))
        extent = (struct cudaExtent){width * height, 1, 1};
    HdSide side;
    VULKAN_TRY(find_side(gpu, box, extent, &side));
    if (side.host) {
        for (size_t row = 0; row < extent.height; row++)
            memset(row_on_host(&side, extent, row), value, extent.width);
        return VK_SUCCESS;
    }
    HdVulkanAllocation word;
    VULKAN_TRY(vulkan_allocate(gpu, VULKAN_MAPPED, WORD, 1, &word));
    memset(word.host, value, WORD);
    VkResult result = fill_on_gpu(gpu, &side, extent, &word);
    vulkan_release(gpu, word.address);
    return result;
}
