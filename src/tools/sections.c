#include "tools/sections.h"

#include <ar.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static HdFileKind kind_of(Elf *elf)
{
    GElf_Ehdr header;
    if (elf_kind(elf) == ELF_K_AR)
        return FILE_ARCHIVE;
    size_t count;
    /* A file that is cut short has lost the table of sections that its header promises. */
    if (!gelf_getehdr(elf, &header) || elf_getshdrnum(elf, &count) != 0 || count < header.e_shnum)
        return FILE_OTHER;
    return header.e_type == ET_REL ? FILE_OBJECT : FILE_LINKED;
}

static void append_sections(HdText *contents, Elf *elf, const char *wanted)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        Elf_Data *data = name && !strcmp(name, wanted) ? elf_rawdata(section, NULL) : NULL;
        if (data && data->d_buf)
            text_append(contents, data->d_buf, data->d_size);
    }
}

static void append_members(HdText *contents, int file, Elf *archive, const char *name)
{
    Elf_Cmd next = ELF_C_READ_MMAP;
    for (Elf *member; (member = elf_begin(file, next, archive)); elf_end(member)) {
        if (kind_of(member) == FILE_OBJECT)
            append_sections(contents, member, name);
        next = elf_next(member);
    }
}

/* A thin archive holds only headers and a table of its members' paths, which libelf does not
 * read. */
static void append_thin_members(HdText *contents, const char *path, const char *name)
{
    HdBytes archive = text_read_file(contents->arena, path);
    struct ar_hdr header;
    for (size_t at = SARMAG; at + sizeof header <= archive.size;) {
        memcpy(&header, archive.data + at, sizeof header);
        at += sizeof header;
        size_t size = strtoul(arena_strndup(contents->arena, header.ar_size, sizeof header.ar_size),
                              NULL, 10);
        if (size > archive.size - at)
            return;
        if (header.ar_name[1] != '/') {
            at += size + size % 2;
            continue;
        }
        char *paths = arena_strndup(contents->arena, archive.data + at, size);
        for (char *end; (end = strstr(paths, "/\n")); paths = end + 2) {
            int folder_length = *paths == '/' ? 0 : (int)(basename(path) - path);
            sections_append(contents,
                            arena_printf(contents->arena, "%.*s%.*s", folder_length, path,
                                         (int)(end - paths), paths),
                            name, FILE_OBJECT);
        }
        return;
    }
}

HdFileKind sections_append(HdText *contents, const char *path, const char *name, unsigned kinds)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return FILE_OTHER;
    char magic[SARMAG];
    if (pread(file, magic, SARMAG, 0) == SARMAG && !memcmp(magic, "!<thin>\n", SARMAG)) {
        close(file);
        if (kinds & FILE_ARCHIVE)
            append_thin_members(contents, path, name);
        return FILE_ARCHIVE;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    HdFileKind kind = kind_of(elf);
    if (kind & kinds & FILE_ARCHIVE)
        append_members(contents, file, elf, name);
    else if (kind & kinds)
        append_sections(contents, elf, name);
    elf_end(elf);
    close(file);
    return kind;
}
