// The text of a dump as someone pasted it: its location marks, whole or broken,
// and the comment that holds its launch.

#pragma once

#include "harness/run/Architecture.h"
#include "program/Program.h"

#include <llvm/ADT/StringMap.h>

namespace tilefuzz::harness::ttir {

/// Triton reads it without marks, so a broken one does no harm, and its parser
/// gives each op a place in the dump. The marks are then read here, from there.
class Dump {
public:
  explicit Dump(std::string_view text);

  /// With blanks for marks, their definitions and markup. Every op keeps its
  /// line and its column.
  const std::string &unmarked() const { return blanked; }

  /// The same with blanks for the text around the IR. Throws InputError unless
  /// there is one whole module.
  std::string ir(std::string_view file) const;

  /// The same with the marks that are in MLIR's ordinary form, whole or not.
  std::string markedIr(std::string_view file) const;

  /// As `unmarked`, without those blanks and without empty lines.
  std::string tidy() const;

  /// The innermost line that the op's mark names outside Triton's and JAX's own
  /// sources. Null if there is none.
  std::shared_ptr<const program::Origin>
  originOf(const program::Location &op) const;

  /// Of the op's one result, or of an argument. Empty for a mere number.
  std::string resultName(const program::Location &op) const;
  std::string argumentName(const program::Location &argument) const;

private:
  std::string blanked;
  std::vector<size_t> lineStarts;
  /// What each mark holds, by its offset.
  std::map<size_t, std::string> marks;
  llvm::StringMap<std::string> aliases;
  /// Each `loc(...)`, and each line that defines one, by its offset.
  std::map<size_t, std::string> ordinary;

  bool blankDefinition(llvm::StringRef line);
  void blankMarks(size_t start, size_t end);
  size_t offsetOf(const program::Location &location) const;
  llvm::StringRef markAfter(const program::Location &location,
                            llvm::StringRef stops) const;
  std::shared_ptr<const program::Origin> findOrigin(llvm::StringRef mark,
                                                    int &budget) const;
};

/// What a line `// tilefuzz: launch grid(4) warps(8) arch(sm_90)` says.
struct LaunchComment {
  /// Triton's defaults where it says nothing.
  program::Launch launch = {.stages = 3};
  Arch arch;
  program::Settings settings;

  bool operator==(const LaunchComment &) const = default;
};

/// The line may stand anywhere. Throws InputError for one that is malformed,
/// and for two that differ.
LaunchComment readLaunchComment(std::string_view text, std::string_view file);

/// One to three extents, such as `4, 2`. Throws InputError.
std::array<uint32_t, 3> parseGrid(llvm::StringRef text);

} // namespace tilefuzz::harness::ttir
