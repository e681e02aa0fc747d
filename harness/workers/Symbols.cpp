// Scans a symbol table in place: debug information would take seconds to read.

#include "harness/workers/Symbols.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <elf.h>

namespace tilefuzz::harness {

/// As many of `count` records as `image` holds from `offset` on.
template <typename Record>
static llvm::ArrayRef<Record> recordsAt(llvm::StringRef image, uint64_t offset,
                                        uint64_t count) {
  if (offset % alignof(Record) != 0)
    return {};
  llvm::StringRef rest = image.substr(offset);
  return {reinterpret_cast<const Record *>(rest.data()),
          std::min(count, rest.size() / sizeof(Record))};
}

std::string findFunction(llvm::StringRef file, uint64_t address) {
  if (!llvm::sys::fs::is_regular_file(file))
    return {};
  auto buffer = llvm::MemoryBuffer::getFile(file, /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  llvm::StringRef image = buffer ? (*buffer)->getBuffer() : "";
  auto header = recordsAt<Elf64_Ehdr>(image, 0, 1);
  if (header.empty() || !image.starts_with(ELFMAG) ||
      header[0].e_ident[EI_CLASS] != ELFCLASS64)
    return {};
  auto sections =
      recordsAt<Elf64_Shdr>(image, header[0].e_shoff, header[0].e_shnum);
  for (const Elf64_Shdr &section : sections) {
    if (section.sh_type != SHT_SYMTAB || section.sh_link >= sections.size())
      continue;
    llvm::StringRef names = image.substr(sections[section.sh_link].sh_offset);
    for (const Elf64_Sym &symbol : recordsAt<Elf64_Sym>(
             image, section.sh_offset, section.sh_size / sizeof(Elf64_Sym)))
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
          address - symbol.st_value < symbol.st_size)
        return names.substr(symbol.st_name).split('\0').first.str();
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
