// A connection to one SQLite file, with errors that name it.

#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <filesystem>
#include <variant>
#include <vector>

struct sqlite3;

namespace tilefuzz::harness {

/// Throws InputError for a file that is no sound database, and else
/// EnvironmentError.
class Sqlite {
public:
  using Value = std::variant<int64_t, std::string>;
  using Row = std::vector<Value>;

  /// Makes the file only if `mayCreate`.
  Sqlite(std::filesystem::path file, bool mayCreate);

  /// Runs one statement, whose `?` marks take `values`, and gives its rows.
  std::vector<Row> run(const char *statement, const Row &values = {});
  /// All of `work` takes effect, or none of it. No reader can hold it up.
  void transaction(llvm::function_ref<void()> work);

  const std::filesystem::path &path() const { return file; }

private:
  std::filesystem::path file;
  std::unique_ptr<sqlite3, int (*)(sqlite3 *)> connection;

  void open(bool mayCreate);
  void check(int status) const;
  bool tryToLock();
  /// Goes on in a copy of the file, and leaves the old one to its readers.
  void leaveReaders();
};

} // namespace tilefuzz::harness
