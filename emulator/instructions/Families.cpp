// Looks a mnemonic up in the table of families.

#include "emulator/instructions/Families.h"

namespace tilefuzz::emulator {

Family familyNamed(std::string_view mnemonic) {
  static const llvm::DenseMap<llvm::StringRef, Family> families = {
#define FAMILY(mnemonic, decode) {mnemonic, decode},
#define TYPED_FAMILY(mnemonic, integer, floating)                              \
  {mnemonic, +[](Decoder &d) { d.hasFloatType() ? floating(d) : integer(d); }},
#include "emulator/instructions/Families.def"
  };
  return families.lookup(mnemonic);
}

} // namespace tilefuzz::emulator
