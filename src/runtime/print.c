/* The C library formats each conversion. devlib/gpu_output.c must take the same arguments. */
#include "runtime/print.h"

#include "runtime/base.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    FILE *file;
    const char *at;     /* in the format */
    const char *slot;   /* the next argument */
    int32_t count;      /* of bytes so far, or -1 after an error */
    const char *record; /* NULL where pointers are the host's */
    size_t record_size;
} HdPrinter;

typedef struct {
    char flags[8];
    int width, precision; /* a negative precision is none, as for `*` */
    size_t integer_size;
    bool is_long;
    char letter;
} HdConversion;

#define NEXT_ARGUMENT(printer, Type) (*(Type *)next_slot(printer, &(Type){0}, sizeof(Type)))

static void *next_slot(HdPrinter *printer, void *value, size_t size)
{
    printer->slot += 8;
    return memcpy(value, printer->slot - 8, size);
}

static int read_number(HdPrinter *printer)
{
    if (*printer->at == '*') {
        printer->at++;
        return NEXT_ARGUMENT(printer, int32_t);
    }
    int64_t number = 0;
    for (; *printer->at >= '0' && *printer->at <= '9'; printer->at++)
        if ((number = 10 * number + (*printer->at - '0')) > INT32_MAX)
            number = INT32_MAX;
    return (int)number;
}

/* Reads what follows a `%`. */
static HdConversion read_conversion(HdPrinter *printer)
{
    HdConversion conversion = {.precision = -1, .integer_size = sizeof(int)};
    for (; *printer->at && strchr("-+ #0'", *printer->at); printer->at++)
        if (!strchr(conversion.flags, *printer->at))
            conversion.flags[strlen(conversion.flags)] = *printer->at;
    conversion.width = read_number(printer);
    if (*printer->at == '.') {
        printer->at++;
        conversion.precision = read_number(printer);
    }
    for (; *printer->at && strchr("hljztLq", *printer->at); printer->at++) {
        conversion.is_long = *printer->at != 'h';
        conversion.integer_size = conversion.is_long ? 8 : (conversion.integer_size + 1) / 2;
    }
    conversion.letter = *printer->at;
    printer->at += conversion.letter != '\0';
    return conversion;
}

static void count_output(HdPrinter *printer, int length)
{
    if (length < 0 || printer->count < 0 ||
        __builtin_add_overflow(printer->count, length, &printer->count))
        printer->count = -1;
}

static void print_text(HdPrinter *printer, const char *begin, const char *end)
{
    size_t size = (size_t)(end - begin);
    count_output(printer, fwrite(begin, 1, size, printer->file) == size ? (int)size : -1);
}

static long long next_integer(HdPrinter *printer, const HdConversion *conversion)
{
    int unused_bits = 64 - 8 * (int)conversion->integer_size;
    uint64_t bits = NEXT_ARGUMENT(printer, uint64_t) << unused_bits;
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    return is_signed ? (int64_t)bits >> unused_bits : (int64_t)(bits >> unused_bits);
}

static const void *next_string(HdPrinter *printer)
{
    uintptr_t value = NEXT_ARGUMENT(printer, uintptr_t);
    if (!printer->record)
        return (const void *)value;
    return value && value < printer->record_size ? printer->record + value : NULL;
}

static void store_count(HdPrinter *printer, const HdConversion *conversion)
{
    void *place = NEXT_ARGUMENT(printer, void *);
    if (printer->record)
        runtime_warn(runtime_current_site, "printf's %%n stores nothing on a GPU");
    else
        memcpy(place, &(int64_t){printer->count}, conversion->integer_size);
}

/* False if the letter is unknown. */
static bool print_conversion(HdPrinter *printer, const HdConversion *conversion)
{
    char letter = conversion->letter, format[sizeof conversion->flags + 8];
    bool is_integer = letter && strchr("diouxX", letter);
    bool is_wide = conversion->is_long && (letter == 'c' || letter == 's');
    snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags,
             is_integer ? "ll"
             : is_wide  ? "l"
                        : "",
             letter);
    FILE *file = printer->file;
    int width = conversion->width, precision = conversion->precision, length = 0;

    if (is_integer)
        length = fprintf(file, format, width, precision, next_integer(printer, conversion));
    else if (letter && strchr("aAeEfFgG", letter))
        length = fprintf(file, format, width, precision, NEXT_ARGUMENT(printer, double));
    else if (letter == 'c')
        length = fprintf(file, format, width, precision, NEXT_ARGUMENT(printer, int32_t));
    else if (letter == 's')
        length = fprintf(file, format, width, precision, next_string(printer));
    else if (letter == 'p')
        length = fprintf(file, format, width, precision, NEXT_ARGUMENT(printer, void *));
    else if (letter == 'n')
        store_count(printer, conversion);
    else if (letter == '%')
        length = fprintf(file, "%%");
    else
        return false;
    count_output(printer, length);
    return true;
}

static int32_t print_all(HdPrinter printer)
{
    flockfile(printer.file);
    while (*printer.at) {
        const char *begin = printer.at;
        if (*printer.at++ == '%') {
            HdConversion conversion = read_conversion(&printer);
            if (print_conversion(&printer, &conversion))
                continue;
        }
        printer.at = strchrnul(printer.at, '%');
        print_text(&printer, begin, printer.at);
    }
    funlockfile(printer.file);
    return printer.count;
}

int32_t print_slots(FILE *file, const char *format, const void *slots)
{
    return print_all((HdPrinter){.file = file, .at = format, .slot = slots});
}

void print_recorded(FILE *file, const char *format, const void *slots, const char *record,
                    size_t record_size)
{
    print_all((HdPrinter){file, format, slots, 0, record, record_size});
}

bool print_is_assertion(const char *abort_message)
{
    return strstr(abort_message, ": Assertion `");
}
