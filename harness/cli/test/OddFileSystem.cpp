// Preloaded, it takes away kinds of lock, or tells on stderr what is synced.

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>

static int lackLocks() {
  errno = ENOLCK;
  return -1;
}

// The system's headers name the parameters in their own way.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int flock(int file, int operation) noexcept {
  return std::getenv("NO_FLOCK") ? lackLocks()
                                 : int(syscall(SYS_flock, file, operation));
}

// NOLINTNEXTLINE(modernize-avoid-variadic-functions)
extern "C" int fcntl(int file, int command, ...) {
  va_list rest;
  va_start(rest, command);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  bool locks = command == F_OFD_SETLK || command == F_OFD_SETLKW;
  return locks && std::getenv("NO_RECORD_LOCKS")
             ? lackLocks()
             : int(syscall(SYS_fcntl, file, command, argument));
}

extern "C" int fsync(int file) {
  std::array<char, 4096> path = {};
  if (std::getenv("TELL_SYNCS") &&
      readlink(("/proc/self/fd/" + std::to_string(file)).c_str(), path.data(),
               path.size() - 1) > 0)
    std::fprintf(stderr, "synced %s\n", path.data());
  return int(syscall(SYS_fsync, file));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
