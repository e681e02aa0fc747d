// Reads DWARF's line tables, and nothing else of the debug information.

#include "harness/run/LineTable.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Regex.h>

namespace tilefuzz::harness {
namespace {

using Range = std::pair<uint64_t, uint64_t>;

Range codeOf(const llvm::object::ObjectFile &object) {
  for (const llvm::object::SectionRef &section : object.sections())
    if (llvm::expectedToOptional(section.getName()) == ".text")
      return {section.getAddress(), section.getAddress() + section.getSize()};
  return {};
}

std::string pathOf(const llvm::DWARFDebugLine::LineTable &table, uint64_t file,
                   const char *folder) {
  std::string path;
  table.getFileNameByIndex(
      file, folder ? folder : "",
      llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
  return std::filesystem::path(path).lexically_normal();
}

/// With a slash at its end.
std::optional<std::string> findRoot(llvm::DWARFContext &dwarf,
                                    const std::string &landmark) {
  for (const auto &unit : dwarf.compile_units()) {
    const char *folder = unit->getCompilationDir();
    std::string path =
        (std::filesystem::path(folder ? folder : "") /
         llvm::dwarf::toString(unit->getUnitDIE().find(llvm::dwarf::DW_AT_name),
                               ""))
            .lexically_normal();
    if (path.ends_with("/" + landmark))
      return path.substr(0, path.size() - landmark.size());
  }
  return std::nullopt;
}

using Places = std::map<uint32_t, std::pair<std::string_view, uint32_t>>;

LineTable indexed(const Places &places) {
  std::set<std::pair<std::string_view, uint32_t>> sorted;
  for (const auto &place : llvm::make_second_range(places))
    sorted.insert(place);
  LineTable table;
  std::map<std::pair<std::string_view, uint32_t>, uint32_t> indices;
  for (const auto &place : sorted) {
    if (table.files.empty() || table.files.back() != place.first)
      table.files.emplace_back(place.first);
    indices[place] = table.lines.size();
    table.lines.push_back({uint32_t(table.files.size() - 1), place.second});
  }
  for (const auto &[offset, place] : places)
    table.sites.push_back({offset, indices[place]});
  return table;
}

} // namespace

LineTable LineTable::read(const CodeBase &code) {
  auto binary = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(code.library));
  if (!binary || binary->getBinary()->getArch() != llvm::Triple::x86_64)
    return {};
  const llvm::object::ObjectFile &object = *binary->getBinary();
  auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  auto dwarf = llvm::DWARFContext::create(
      object, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr, "",
      ignore, ignore);
  std::optional<std::string> root = findRoot(*dwarf, code.landmark);
  auto [begin, end] = codeOf(object);
  if (!root || end > UINT32_MAX)
    return {};

  const llvm::Regex included(code.included);
  const llvm::Regex excluded(code.excluded);
  std::set<std::string> paths;
  auto ownPath = [&](llvm::StringRef path) -> std::string_view {
    if (!path.consume_front(*root) || !included.match(path) ||
        (!code.excluded.empty() && excluded.match(path)))
      return {};
    return *paths.emplace(path).first;
  };
  Places places;
  for (const auto &unit : dwarf->compile_units()) {
    const auto *table = dwarf->getLineTableForUnit(unit.get());
    if (!table)
      continue;
    std::map<uint16_t, std::string_view> files;
    for (const auto &sequence : table->Sequences) {
      // Code that the linker dropped has no address.
      if (sequence.LowPC < begin || sequence.HighPC > end)
        continue;
      for (unsigned at = sequence.FirstRowIndex; at < sequence.LastRowIndex;
           ++at) {
        const auto &row = table->Rows[at];
        if (!row.IsStmt || row.Line == 0 ||
            row.Address.Address == sequence.HighPC)
          continue;
        auto [file, isNew] = files.try_emplace(row.File);
        if (isNew)
          file->second =
              ownPath(pathOf(*table, row.File, unit->getCompilationDir()));
        if (!file->second.empty())
          places[row.Address.Address] = {file->second, row.Line};
      }
    }
    dwarf->clearLineTableForUnit(unit.get());
  }
  return indexed(places);
}

} // namespace tilefuzz::harness
