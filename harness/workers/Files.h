// Whole files, scratch folders, and the places where tilefuzz is installed.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilefuzz::harness {

/// Throws InputError.
std::string readFile(const std::filesystem::path &path);

/// Replaces the file in one step, so that a reader never sees half of it, and
/// makes its folder. Throws EnvironmentError.
void writeFile(const std::filesystem::path &path, std::string_view contents);

/// The entries of a folder, sorted. None if it is not there.
std::vector<std::filesystem::path>
listDirectory(const std::filesystem::path &path);

/// The folder with `tilefuzz` and its workers: TILEFUZZ_BIN, or else that of
/// the running program.
std::filesystem::path binaryDirectory();

/// `share/tilefuzz` beside that folder, in a build and in the tarball alike.
std::filesystem::path resourceDirectory();

/// A new folder for temporary files, removed with its contents at the end.
class ScratchDirectory {
public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory &) = delete;
  ScratchDirectory &operator=(const ScratchDirectory &) = delete;
  ~ScratchDirectory();

  const std::filesystem::path &path() const { return root; }

private:
  std::filesystem::path root;
};

} // namespace tilefuzz::harness
