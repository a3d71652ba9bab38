/* How one Quern has another sum up a file, over the shell of quern-ssh.h. The far end runs
 *
 *   quern-cli --digest VERSION sum OMISSIONS <FILE
 *   quern-cli --digest VERSION fetch START TOKEN OFFSET LENGTH
 *   quern-cli --digest VERSION drop START TOKEN OFFSET LENGTH
 *
 * and answers in lines, of which the first is the greeting:
 *
 *   read N              so many bytes of the file, now and then
 *   stored START TOKEN  its details lie in the shell's scratch file, after this random number
 *   details SIZE        their size; unless they are stored, they follow the digest
 *   bytes SIZE          the last line; then so many bytes, as one zstd frame
 *
 * A file that cannot be summed up gets no "bytes", and is then read the plain way, which says why.
 */
#pragma once

#include "config.h"
#include "import/quern-digest-codec.h"

#define QUERN_FAR_OPTION "--digest"
#define QUERN_FAR_VERSION QUERN_VERSION "-" QUERN_DIGEST_FORMAT
#define QUERN_FAR_GREETING "quern-digest " QUERN_FAR_VERSION
