// Takes a lock, and makes sure that it is on the file that has the name now.

#include "harness/store/Lock.h"

#include "program/Error.h"

#include <fmt/format.h>

#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace tilefuzz::harness {

/// A network file system may have only one of the two kinds of lock.
static bool lock(int file, bool waits) {
  if (flock(file, LOCK_EX | (waits ? 0 : LOCK_NB)) == 0)
    return true;
  struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
  return errno != EWOULDBLOCK &&
         fcntl(file, waits ? F_OFD_SETLKW : F_OFD_SETLK, &whole) == 0;
}

Descriptor lockFile(const std::filesystem::path &path, bool waits) {
  while (true) {
    Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file.isOpen())
      throw EnvironmentError(fmt::format("cannot write {}: {}", path.string(),
                                         std::strerror(errno)));
    if (!lock(file.get(), waits)) {
      if (errno == EWOULDBLOCK)
        return Descriptor();
      throw EnvironmentError(fmt::format(
          "cannot lock {}: {}; work on a file system that has locks, such as "
          "a local disk, and copy the result",
          path.string(), std::strerror(errno)));
    }
    struct stat held = {};
    struct stat named = {};
    if (fstat(file.get(), &held) == 0 && stat(path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino)
      return file;
  }
}

} // namespace tilefuzz::harness
