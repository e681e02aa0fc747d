// Names the function at an address, from an ELF file's symbol table alone.

#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace tilefuzz::harness {

/// The symbol of the function that holds `address`, as the file was linked.
/// Empty if there is none, or the file is stripped, missing or no ELF64.
std::string findFunction(llvm::StringRef file, uint64_t address);

/// Demangled, and without parameters, template arguments or a suffix such as
/// `.cold`.
std::string plainName(llvm::StringRef symbol);

} // namespace tilefuzz::harness
