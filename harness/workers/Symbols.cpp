// Scans a symbol table in place: debug information would take seconds to read.

#include "harness/workers/Symbols.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace tilefuzz::harness {

std::string findFunction(llvm::StringRef file, uint64_t address) {
  using llvm::expectedToOptional;
  if (!llvm::sys::fs::is_regular_file(file))
    return {};
  auto buffer = llvm::MemoryBuffer::getFile(file, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  auto elf = expectedToOptional(
      llvm::object::ELF64LEFile::create(buffer ? (*buffer)->getBuffer() : ""));
  auto sections = elf ? expectedToOptional(elf->sections()) : std::nullopt;
  if (!sections)
    return {};
  for (const auto &section : *sections) {
    if (section.sh_type != llvm::ELF::SHT_SYMTAB)
      continue;
    auto symbols = expectedToOptional(elf->symbols(&section));
    auto names = expectedToOptional(elf->getStringTableForSymtab(section));
    if (!symbols || !names)
      continue;
    for (const auto &symbol : *symbols)
      if (symbol.getType() == llvm::ELF::STT_FUNC &&
          address - symbol.st_value < symbol.st_size)
        return expectedToOptional(symbol.getName(*names)).value_or("").str();
  }
  return {};
}

static std::string withoutTemplateArguments(llvm::StringRef name) {
  std::string plain;
  int depth = 0;
  for (char each : name) {
    // In `operator<<` and `operator->` they are no brackets.
    bool isOperator =
        depth == 0 &&
        llvm::StringRef(plain).rtrim("<>-=").ends_with("operator");
    depth += each == '<' && !isOperator;
    if (depth == 0)
      plain += each;
    depth -= each == '>' && depth > 0;
  }
  return plain;
}

std::string plainName(llvm::StringRef symbol) {
  std::string mangled = symbol.split('.').first.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return mangled;
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return withoutTemplateArguments(name.get());
}

} // namespace tilefuzz::harness
