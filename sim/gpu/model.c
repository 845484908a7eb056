#include "gpu/model.h"

#include "support/vec.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OLDEST_PRESENTED = 50, DEFAULT_DRIVER = 13000 };

static const Architecture architectures[] = {
    {20, 20, 1536, 8, 48, 48},     {21, 20, 1536, 8, 48, 48},     {30, 30, 2048, 16, 48, 48},
    {32, 40, 2048, 16, 48, 48},    {35, 31, 2048, 16, 48, 48},    {37, 41, 2048, 16, 112, 48},
    {50, 40, 2048, 32, 64, 48},    {52, 41, 2048, 32, 96, 48},    {53, 42, 2048, 32, 64, 48},
    {60, 50, 2048, 32, 64, 48},    {61, 50, 2048, 32, 96, 48},    {62, 50, 2048, 32, 64, 48},
    {70, 60, 2048, 32, 96, 96},    {72, 61, 2048, 32, 96, 96},    {75, 63, 1024, 16, 64, 64},
    {80, 70, 2048, 32, 164, 163},  {86, 71, 1536, 16, 100, 99},   {87, 74, 1536, 16, 164, 163},
    {88, 73, 1536, 16, 100, 99},   {89, 78, 1536, 24, 100, 99},   {90, 78, 2048, 32, 228, 227},
    {100, 86, 2048, 32, 228, 227}, {101, 86, 1536, 24, 228, 227}, {103, 88, 2048, 32, 228, 227},
    {110, 90, 1536, 24, 228, 227}, {120, 87, 1536, 24, 100, 99},  {121, 88, 1536, 24, 100, 99},
};

/* The first driver that reads each version of PTX. */
static const struct {
    int driver;
    unsigned ptx;
} ptx_releases[] = {
    {6000, 40},  {6050, 41},  {7000, 42},  {7050, 43},  {8000, 50},  {9000, 60},
    {9010, 61},  {9020, 62},  {10000, 63}, {10010, 64}, {10020, 65}, {11000, 70},
    {11010, 71}, {11020, 72}, {11030, 73}, {11040, 74}, {11050, 75}, {11060, 76},
    {11070, 77}, {11080, 78}, {12000, 80}, {12010, 81}, {12020, 82}, {12030, 83},
    {12040, 84}, {12050, 85}, {12070, 86}, {12080, 87}, {12090, 88}, {13000, 90},
};

const Architecture *architecture_find(unsigned sm)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i].sm == sm)
            return &architectures[i];
    return NULL;
}

static const char *setting(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static bool read_architecture(Model *model)
{
    const char *text = setting("HEDDLE_SIM_ARCH");
    if (!text)
        text = "sm_90";
    char known[COUNT_OF(architectures) * sizeof " sm_100"] = "";
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        if (architectures[i].sm < OLDEST_PRESENTED)
            continue;
        const char *name = known + length + 1;
        length += snprintf(known + length, sizeof known - length, " sm_%u", architectures[i].sm);
        if (strcmp(text, name) == 0) {
            model->architecture = &architectures[i];
            return true;
        }
    }
    fprintf(stderr, "heddle-sim: error: HEDDLE_SIM_ARCH=%s is not one of%s\n", text, known);
    return false;
}

/* Leaves `value` alone if the variable is not set. K, M and G are powers of 1024. */
static bool read_number(const char *name, uint64_t least, uint64_t most, uint64_t *value)
{
    const char *text = setting(name);
    if (!text)
        return true;
    static const char units[] = "KMG";
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, *end) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (isdigit((unsigned char)*text) && !end[unit != NULL] && number <= most >> shift &&
        number << shift >= least) {
        *value = number << shift;
        return true;
    }
    fprintf(stderr, "heddle-sim: error: %s=%s is not a number from %llu to %llu\n", name, text,
            (unsigned long long)least, (unsigned long long)most);
    return false;
}

static bool read_driver_version(uint64_t *version)
{
    return read_number("HEDDLE_SIM_DRIVER", 6000, 99999, version);
}

int model_driver_version(void)
{
    uint64_t version = DEFAULT_DRIVER;
    read_driver_version(&version);
    return (int)version;
}

const char *model_counts_file(void)
{
    return setting("HEDDLE_SIM_COUNTS");
}

bool model_from_environment(Model *model)
{
    uint64_t devices = 1, driver = DEFAULT_DRIVER, memory = 4ULL << 30, races = 1, lines = 0;
    bool valid =
        read_architecture(model) && read_number("HEDDLE_SIM_DEVICES", 0, MAX_DEVICES, &devices) &&
        read_driver_version(&driver) && read_number("HEDDLE_SIM_MEMORY", 0, 16ULL << 30, &memory) &&
        read_number("HEDDLE_SIM_RACES", 0, 1, &races) &&
        read_number("HEDDLE_SIM_COUNT_LINES", 0, 1, &lines);
    model->device_count = (int)devices;
    model->driver_version = (int)driver;
    model->memory_bytes = memory;
    model->finds_races = races;
    model->counts = model_counts_file();
    model->counts_lines = lines;
    return valid;
}

unsigned model_newest_ptx(const Model *model)
{
    unsigned newest = 0;
    for (size_t i = 0; i < COUNT_OF(ptx_releases); i++)
        if (ptx_releases[i].driver <= model->driver_version)
            newest = ptx_releases[i].ptx;
    return newest;
}

unsigned model_reserved_shared(const Model *model)
{
    return model->architecture->sm >= 80 ? 1024 : 0;
}

unsigned model_blocks_per_multiprocessor(const Model *model, unsigned threads, size_t shared_bytes)
{
    const Architecture *architecture = model->architecture;
    if (shared_bytes > (size_t)architecture->block_shared_kib << 10)
        return 0;
    unsigned warps = (threads + WARP_SIZE - 1) / WARP_SIZE;
    unsigned blocks = architecture->threads / WARP_SIZE / warps;
    if (blocks > architecture->blocks)
        blocks = architecture->blocks;
    size_t each = shared_bytes + model_reserved_shared(model);
    size_t available = (size_t)architecture->shared_kib << 10;
    return each * blocks > available ? (unsigned)(available / each) : blocks;
}
