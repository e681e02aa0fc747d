// Starts ptxas with the library that stops it, and asks it for forks.

#include "harness/targets/builtin/WarmPtxas.h"

#include "harness/run/Toolkit.h"
#include "harness/targets/builtin/ForkAtInput.h"
#include "program/ArtifactJson.h"

#include <llvm/ADT/StringRef.h>

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {

/// A script may look at each input before it calls ptxas, and a fork would
/// start after that.
static bool isBinary(const fs::path &program) {
  std::string magic(4, '\0');
  std::ifstream(program, std::ios::binary).read(magic.data(), 4);
  return magic == "\177ELF";
}

WarmPtxas::WarmPtxas(const fs::path &ptxas, std::string chosen)
    : target(std::move(chosen)) {
  fs::path path = binaryDirectory() / "../lib/tilefuzz/fork-at-input.so";
  // LD_PRELOAD cannot hold a path with a space, so ptxas inherits the file.
  Descriptor library(open(path.c_str(), O_RDONLY));
  std::array<int, 2> ends = {};
  if (!library.isOpen() || !isBinary(ptxas) ||
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return;
  socket = Descriptor(ends[0]);
  Descriptor farEnd(ends[1]);
  writeFile(input, "");
  stopped =
      spawn({{ptxas, "-arch=" + target, "-O3", input, "-o", output},
             {{"LD_PRELOAD", "/proc/self/fd/" + std::to_string(library.get())},
              {forkedInputVariable, input}}},
            {farEnd.get(), -1, -1}, /*startsGroup=*/false);
}

WarmPtxas::~WarmPtxas() {
  if (stopped == 0)
    return;
  kill(stopped, SIGKILL);
  waitpid(stopped, nullptr, 0);
}

bool WarmPtxas::assemble(program::Artifact &artifact) {
  if (!socket.isOpen() ||
      program::archName(artifact.arch) + archSuffixOf(artifact) != target)
    return false;
  // Replacing a file makes some file systems write it to the disk.
  std::error_code ignored;
  fs::remove(input, ignored);
  fs::remove(output, ignored);
  writeFile(input, artifact.ptx);
  ForkOutcome outcome;
  if (send(socket.get(), "", 1, MSG_NOSIGNAL) != 1 ||
      recv(socket.get(), &outcome, sizeof outcome, 0) != sizeof outcome) {
    socket = Descriptor();
    return false;
  }
  spent += outcome.cpuSeconds;
  if (outcome.status != 0 || !fs::exists(output, ignored))
    return false;
  std::string bytes = readFile(output);
  artifact.cubin.assign(bytes.begin(), bytes.end());
  return true;
}

} // namespace tilefuzz::harness
