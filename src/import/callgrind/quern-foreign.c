#include "import/callgrind/quern-foreign.h"

#include "import/quern-text-piece.h"

enum {
    ANYWHERE = -1
};

typedef struct {
    int offset;
    const char *bytes;
    gsize length;
} Magic;

#define MAGIC(offset, bytes)                                                                       \
    {                                                                                              \
        (offset), (bytes), sizeof(bytes) - 1                                                       \
    }

static const struct {
    Magic any_of[2];
    const char *description;
} kinds[] = {
    {{MAGIC(0, "\177ELF")},
     N_("this is a program or library (an ELF binary), not a profile. Profile it with “valgrind "
        "--tool=callgrind PROGRAM”")},
    {{MAGIC(0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), MAGIC(0, "heap profile:")},
     N_("this is a raw gperftools profile. Convert it with “pprof --callgrind PROGRAM FILE > "
        "callgrind.out”")},
    {{MAGIC(0, "\004\010{")},
     N_("this is a raw stackprof dump. Convert it with “stackprof --callgrind FILE > "
        "callgrind.out”")},
    {{MAGIC(0, "NYTProf ")},
     N_("this is a raw NYTProf profile. Convert it with “nytprofcg -f FILE -o callgrind.out”")},
    {{MAGIC(0, "gmon\1"), MAGIC(0, "gmon\0")},
     N_("this is a gmon.out file of gprof. Read it with “gprof PROGRAM FILE”")},
    {{MAGIC(ANYWHERE, "\ntime_unit: ")},
     N_("this is a heap profile of Valgrind’s Massif, which has no callgrind form. Read it with "
        "“ms_print FILE”, or run Massif with --xtree-memory=full and open the xtmemory.kcg file")},
    {{MAGIC(ANYWHERE, "\"dhatFileVersion\"")},
     N_("this is a heap profile of Valgrind’s DHAT. Open it in Valgrind’s dh_view.html")},
    {{MAGIC(ANYWHERE, "TRACE START [")},
     N_("this is an Xdebug trace. For a profile, run PHP with xdebug.mode=profile")},
    {{MAGIC(0, "PK\3\4"), MAGIC(257, "ustar")},
     N_("this is an archive of files. Unpack it, and open the profile or the folder")},
};

static gboolean has_magic(const char *head, gsize length, const Magic *magic)
{
    if (!magic->bytes)
        return FALSE;
    if (magic->offset == ANYWHERE)
        return memmem(head, length, magic->bytes, magic->length) != NULL;
    return length >= (gsize)magic->offset + magic->length &&
           memcmp(head + magic->offset, magic->bytes, magic->length) == 0;
}

const char *quern_foreign_describe(const char *head, gsize length)
{
    for (gsize kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (gsize i = 0; i < G_N_ELEMENTS(kinds[kind].any_of); i++)
            if (has_magic(head, length, &kinds[kind].any_of[i]))
                return _(kinds[kind].description);
    if (memchr(head, '\0', length))
        return _("this is a binary file, and no profile that Quern knows");
    if (quern_piece_has_only_returns((QuernTextPiece){head, head + length}))
        return _("its lines end in a carriage return alone. Convert it with “mac2unix FILE”");
    return NULL;
}
