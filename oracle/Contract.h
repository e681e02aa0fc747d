// What a target may do to floats beyond the letter of the language.

#pragma once

#include <llvm/Support/JSON.h>

namespace tilefuzz::oracle {

/// A numerics contract. A default one allows nothing but any order of
/// summation.
struct Contract {
  /// Allows whatever any known target does. Programs are generated under it.
  static Contract weakest();

  bool operator==(const Contract &) const = default;
};

llvm::json::Value toJSON(const Contract &contract);
/// Absent fields keep the value that they have in the weakest contract.
bool fromJSON(const llvm::json::Value &value, Contract &contract,
              llvm::json::Path path);

} // namespace tilefuzz::oracle
