#include "runtime/device/gpu_output.h"

#include "runtime/print.h"

enum { USUAL_ROOM = 8 << 20, WORD = sizeof(unsigned long) };

size_t gpu_output_room(const char *setting)
{
    return align_up(runtime_size_setting(setting, USUAL_ROOM), WORD);
}

size_t gpu_output_size(size_t room)
{
    return sizeof(HdGpuOutput) + room + WORD;
}

bool gpu_output_has_news(const HdGpuOutput *output)
{
    return __atomic_load_n(&output->has_records, __ATOMIC_RELAXED) ||
           __atomic_load_n(&output->has_lost_records, __ATOMIC_RELAXED);
}

static bool is_whole(const HdGpuRecord *record, size_t room)
{
    return __atomic_load_n(&record->mark, __ATOMIC_ACQUIRE) == HD_GPU_RECORD_MARK &&
           record->size <= room && record->size % WORD == 0 &&
           record->size > sizeof *record + WORD * (size_t)record->slot_count;
}

size_t gpu_output_print(FILE *file, const HdGpuOutput *output, size_t begin, size_t end,
                        bool stops_at_gap)
{
    size_t at = begin;
    while (at + sizeof(HdGpuRecord) <= end) {
        const HdGpuRecord *record = (const HdGpuRecord *)((const char *)output->records + at);
        if (!is_whole(record, end - at)) {
            if (stops_at_gap)
                break;
            at += WORD;
            continue;
        }
        const unsigned long *slots = (const unsigned long *)(record + 1);
        print_recorded(file, (const char *)(slots + record->slot_count), slots,
                       (const char *)record, record->size);
        at += record->size;
    }
    return at;
}

void gpu_output_report_loss(const HdSite *site, const HdGpuOutput *output, size_t used, size_t room,
                            const char *setting)
{
    if (output->has_lost_records)
        runtime_warn(site,
                     "some of the kernel's output is lost: it needed %zu bytes, and %s is %zu",
                     used, setting, room);
}
