// Counts by ANDing a bit vector for each fact, and keeps the programs in a
// file.

#include "harness/campaign/Precedents.h"

#include "harness/workers/Files.h"
#include "program/Error.h"
#include "reports/StoredJson.h"

#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr reports::StoredFormat format{"tilefuzz-steering", 1};

uint32_t Precedents::number(llvm::StringRef name) {
  auto [entry, isNew] = numbers.try_emplace(name, names.size());
  if (isNew) {
    names.push_back(name.str());
    holders.emplace_back(capacity);
  }
  return entry->second;
}

FactSet Precedents::number(const Facts &facts) {
  FactSet set;
  set.reserve(facts.size());
  for (const std::string &name : llvm::make_first_range(facts))
    set.push_back(number(name));
  llvm::sort(set);
  return set;
}

void Precedents::add(FactSet facts, std::string hit) {
  for (uint32_t fact : entries[next].facts)
    holders[fact].reset(next);
  for (uint32_t fact : facts)
    holders[fact].set(next);
  passed[next] = hit.empty();
  failed[next] = !hit.empty();
  entries[next] = {std::move(facts), std::move(hit)};
  next = (next + 1) % capacity;
}

Precedents::Count Precedents::count(llvm::ArrayRef<uint32_t> facts,
                                    llvm::ArrayRef<std::string> ids) const {
  llvm::BitVector passes = passed;
  llvm::BitVector hits = failed;
  for (uint32_t fact : facts) {
    passes &= holders[fact];
    hits &= holders[fact];
  }
  return {passes.count(), llvm::count_if(hits.set_bits(), [&](unsigned index) {
            return llvm::is_contained(ids, entries[index].hit);
          })};
}

std::vector<const Precedents::Entry *> Precedents::oldestFirst() const {
  std::vector<const Entry *> all;
  for (unsigned step = 0; step < capacity; ++step)
    if (unsigned index = (next + step) % capacity;
        passed[index] || failed[index])
      all.push_back(&entries[index]);
  return all;
}

std::vector<FactSet> Precedents::hitsOf(std::string_view id) const {
  std::vector<FactSet> hits;
  for (const Entry *entry : oldestFirst())
    if (entry->hit == id)
      hits.push_back(entry->facts);
  std::ranges::reverse(hits);
  return hits;
}

void Precedents::forget(llvm::function_ref<bool(const std::string &)> isGone) {
  for (unsigned index = 0; index < capacity; ++index)
    if (failed[index] && entries[index].hit != awaitsTriage &&
        isGone(entries[index].hit))
      failed.reset(index);
}

/// A program is a string: the id or `-`, and the indices of its facts.
void Precedents::save(const std::filesystem::path &file) const {
  json::Array programs;
  for (const Entry *entry : oldestFirst())
    programs.push_back(fmt::format("{} {}",
                                   entry->hit.empty() ? "-" : entry->hit,
                                   fmt::join(entry->facts, " ")));
  writeFile(file, format.render(json::Object{
                      {"facts", names}, {"programs", std::move(programs)}}));
}

void Precedents::load(const std::filesystem::path &file) {
  if (!isPlainFile(file))
    return;
  std::vector<std::string> facts, programs;
  try {
    format.read(file, [&](const json::Value &value, json::Path at) {
      json::ObjectMapper fields(value, at);
      return fields && fields.map("facts", facts) &&
             fields.map("programs", programs);
    });
  } catch (const InputError &) {
    return;
  }
  for (llvm::StringRef program : programs) {
    auto [hit, indices] = program.split(' ');
    FactSet set;
    for (llvm::StringRef word : llvm::split(indices, ' '))
      if (size_t index = 0;
          llvm::to_integer(word, index, 10) && index < facts.size())
        set.push_back(number(facts[index]));
    llvm::sort(set);
    add(std::move(set), hit == "-" ? "" : hit.str());
  }
}

} // namespace tilefuzz::harness
