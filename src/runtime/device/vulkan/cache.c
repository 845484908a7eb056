/* Compiled pipelines, kept between runs. A key chooses one of a fixed number of files, so the
 * folder needs no cleaning. A driver trusts what it is given, so each file has a checksum. Any
 * failure only costs time, and is silent. */
#include "runtime/device/vulkan/program.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILE_COUNT = 4096, LARGEST_ENTRY = 4 << 20 };

typedef struct {
    uint64_t key, size, checksum;
} HdEntryHeader;

static bool find_path(uint64_t key, char path[PATH_MAX])
{
    const char *folder = secure_getenv("XDG_CACHE_HOME"), *within = "";
    if (!folder || *folder != '/') {
        folder = secure_getenv("HOME");
        within = "/.cache";
    }
    return folder && *folder == '/' &&
           snprintf(path, PATH_MAX, "%s%s/heddle/vulkan/%03x", folder, within,
                    (unsigned)(key % FILE_COUNT)) < PATH_MAX;
}

void *vulkan_cache_read(uint64_t key, size_t *size)
{
    char path[PATH_MAX];
    struct stat status;
    bool is_file = find_path(key, path) && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    FILE *file = is_file ? fopen(path, "re") : NULL;
    *size = 0;
    if (!file)
        return NULL;
    HdEntryHeader header;
    void *bytes = NULL;
    if (fread(&header, sizeof header, 1, file) == 1 && header.key == key && header.size &&
        header.size <= LARGEST_ENTRY) {
        bytes = malloc(header.size);
        if (bytes && fread(bytes, header.size, 1, file) == 1 &&
            hash_bytes(bytes, header.size) == header.checksum)
            *size = header.size;
    }
    fclose(file);
    if (*size)
        return bytes;
    free(bytes);
    return NULL;
}

static void make_folders_of(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
}

/* By renaming, so that no other process reads a part of it. */
void vulkan_cache_write(uint64_t key, const void *bytes, size_t size)
{
    char path[PATH_MAX], draft[PATH_MAX + 8];
    if (size > LARGEST_ENTRY || !find_path(key, path))
        return;
    make_folders_of(path);
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    HdEntryHeader header = {key, size, hash_bytes(bytes, size)};
    bool is_written = write(file, &header, sizeof header) == sizeof header &&
                      write(file, bytes, size) == (ssize_t)size;
    rmdir(path); /* renaming replaces anything but a folder */
    if (close(file) != 0 || !is_written || rename(draft, path) != 0)
        unlink(draft);
}
