// A launch as the hook saw it. hook/tilefuzz_capture/record.py writes these.

#pragma once

#include "program/Program.h"

#include <filesystem>

namespace tilefuzz::harness::capture {

/// A stretch of the user's memory.
struct Storage {
  int64_t size = 0;
  /// Holds its start, or all of it. Empty if only the kernel writes it.
  std::filesystem::path file;
  /// Whether the memory began earlier.
  bool startsLate = false;
};

/// Of the IR's entry: a pointer if it has a storage, else a scalar.
struct Argument {
  std::string name;
  std::optional<size_t> storage;
  /// In bytes, from the storage's start.
  int64_t offset = 0;
  /// Where the IR cannot tell.
  std::optional<program::DType> dtype;
  /// A scalar's, in decimal.
  std::string value;
};

struct Record {
  std::string name;
  /// Tells its launches apart, in the same words for every release.
  std::string label;
  /// Empty if the front end gave none.
  std::string ir;
  program::Settings settings;
  /// A script that only compiles it, for a failure with no `ir`.
  std::string script;
  /// Its grid may be far past the language's limit.
  program::Launch launch;
  int arch = 0;
  std::string python;
  /// The user's `file:line`.
  std::string caller;
  std::vector<Argument> arguments;
  std::vector<Storage> storages;
  std::vector<std::string> notes;
  /// Whether an earlier launch, which did not run, may have left its inputs
  /// unwritten.
  bool isStale = false;
  /// It has no arguments.
  bool onlyCompiles = false;
  /// How the launch went wrong for the user, if it did.
  std::string failure;
  /// Whether that was a refusal, such as an autotuner expects: the kernel needs
  /// too much of the GPU, or fails its own `static_assert`.
  bool isRefused = false;
  /// What the emulated GPU reported of it.
  std::string incident;
};

/// Sorted, which for the records, in `.json`, is oldest first.
std::vector<std::filesystem::path> filesIn(const std::filesystem::path &spool,
                                           std::string_view extension);

/// Throws InputError.
Record readRecord(const std::filesystem::path &file);

/// Why the hook did not save some launches.
struct Problem {
  enum class Kind : uint8_t {
    Unsaved,
    /// They were further shapes of a kernel that has been saved.
    Limit,
    /// An option of the user's left them out.
    Choice,
  };
  Kind kind;
  /// One line.
  std::string text;
};

std::vector<Problem> problemsIn(const std::filesystem::path &spool);

} // namespace tilefuzz::harness::capture
