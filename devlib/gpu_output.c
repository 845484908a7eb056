/* printf and abort on a GPU, which leave records for the host: see <heddle/gpu_abi.h>. */
#include <heddle/gpu_abi.h>
#include <stdbool.h>
#include <stddef.h>

HdGpuState __heddle_gpu_state;

/* Goes over a call twice: to measure it, with a `capacity` of 0, and then to write it. */
typedef struct {
    char *record;
    size_t size, capacity;
    const unsigned long *slots;
    unsigned slot_count;
} Recorder;

static size_t round_to_slots(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

/* Another thread may have made a string longer since it was measured. */
static void put_byte(Recorder *recorder, char byte)
{
    if (recorder->size < recorder->capacity)
        recorder->record[recorder->size] = byte;
    recorder->size++;
}

/* At most `limit` characters of `width` bytes, since an array need not end where it has a
 * precision. The record is zeroed, which ends the copy. */
__attribute__((noinline)) static size_t put_string(Recorder *recorder, const char *text,
                                                   size_t width, size_t limit)
{
    size_t offset = recorder->size;
    for (; limit && (width == 1 ? *text : *(const int *)text); limit--)
        for (size_t i = 0; i < width; i++)
            put_byte(recorder, *text++);
    recorder->size = round_to_slots(recorder->size + width);
    return offset;
}

static void put_slot(Recorder *recorder, unsigned long value)
{
    if (recorder->capacity)
        ((unsigned long *)(recorder->record + sizeof(HdGpuRecord)))[recorder->slot_count] = value;
    recorder->slot_count++;
}

__attribute__((noinline)) static bool is_one_of(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set != '\0';
}

/* A width or a precision. */
static long take_number(Recorder *recorder, const char **at)
{
    long number = 0;
    if (**at == '*') {
        number = (int)recorder->slots[recorder->slot_count];
        put_slot(recorder, (unsigned long)number);
        ++*at;
        return number;
    }
    for (; **at >= '0' && **at <= '9'; ++*at)
        if (number <= __INT_MAX__)
            number = 10 * number + (**at - '0');
    return number;
}

/* Takes the arguments of what follows a `%`, as the runtime's formatter will. */
static const char *put_conversion(Recorder *recorder, const char *at)
{
    while (is_one_of(*at, "-+ #0'"))
        at++;
    take_number(recorder, &at);
    long precision = -1;
    if (*at == '.') {
        at++;
        precision = take_number(recorder, &at);
    }
    size_t width = 1;
    for (; is_one_of(*at, "hljztLq"); at++)
        width = *at == 'h' ? 1 : sizeof(wchar_t);

    if (is_one_of(*at, "diouxXaAeEfFgGcspn")) {
        unsigned long value = recorder->slots[recorder->slot_count];
        if (*at == 's' && value)
            value = put_string(recorder, (const char *)value, width, (size_t)precision);
        put_slot(recorder, value);
    }
    return *at ? at + 1 : at;
}

__attribute__((noinline)) static void put_call(Recorder *recorder, const char *format)
{
    put_string(recorder, format, 1, (size_t)-1);
    while (*format)
        if (*format++ == '%')
            format = put_conversion(recorder, format);
}

/* NULL if there is no room. */
HdGpuRecord *__heddle_gpu_open_record(size_t size, unsigned slot_count)
{
    HdGpuState *state = &__heddle_gpu_state;
    size_t offset = __atomic_fetch_add(&state->output_used, size, __ATOMIC_RELAXED);
    if (offset + size > state->output_size) {
        __atomic_store_n(&state->output->has_lost_records, 1, __ATOMIC_RELAXED);
        return NULL;
    }
    __atomic_store_n(&state->output->has_records, 1, __ATOMIC_RELAXED);
    HdGpuRecord *record = (HdGpuRecord *)(state->output->records + offset / 8);
    record->size = (unsigned)size;
    record->slot_count = slot_count;
    return record;
}

/* The text is not made until the kernel has ended, so this cannot return its length: it returns 0,
 * or -1 if there was no room. */
__attribute__((noinline)) int __heddle_gpu_printf(const char *format, const void *slots)
{
    Recorder measured = {.slots = slots};
    put_call(&measured, format);
    size_t text_offset = sizeof(HdGpuRecord) + 8 * (size_t)measured.slot_count;
    size_t size = text_offset + measured.size;
    HdGpuRecord *record = __heddle_gpu_open_record(size, measured.slot_count);
    if (!record)
        return -1;
    put_call(&(Recorder){(char *)record, text_offset, size - 1, slots, 0}, format);
    __atomic_store_n(&record->mark, HD_GPU_RECORD_MARK, __ATOMIC_RELEASE);
    return 0;
}

/* Only the first thread to come writes its own. */
void __heddle_gpu_leave_message(const char *message)
{
    HdGpuState *state = &__heddle_gpu_state;
    if (__atomic_exchange_n(&state->is_aborting, 1, __ATOMIC_RELAXED))
        return;
    char *copy = state->output->abort_message;
    for (size_t i = 0; message[i] && i + 1 < sizeof state->output->abort_message; i++)
        copy[i] = message[i];
    __atomic_store_n(&state->has_abort_message, 1, __ATOMIC_RELEASE);
}

/* The other threads wait for the message, since their traps would stop its writer. */
__attribute__((noinline)) void __heddle_gpu_abort(const char *message)
{
    __heddle_gpu_leave_message(message);
    while (!__atomic_load_n(&__heddle_gpu_state.has_abort_message, __ATOMIC_ACQUIRE))
        continue;
}
