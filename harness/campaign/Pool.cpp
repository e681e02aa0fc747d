// Reads the corpus, and saves the inputs that add to its coverage.

#include "harness/campaign/Pool.h"

#include "generator/Dice.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"
#include "reports/StoredJson.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <cmath>

namespace json = llvm::json;

namespace tilefuzz::harness {

static constexpr reports::StoredFormat format{"tilefuzz-reached", 1};
static constexpr std::string_view recordName = "reached.json";
static constexpr llvm::StringLiteral archMark = "arch: ";

Arch statedArch(const program::Program &program) {
  for (llvm::StringRef line : llvm::split(program.description, '\n'))
    if (line.consume_front(archMark))
      return Arch::parse(line.trim());
  return {};
}

std::string archLine(Arch arch) { return archMark.str() + arch.name(); }

static std::string nameOf(uint64_t digest) {
  return fmt::format("{:016x}", digest);
}

std::vector<std::string> Pool::readCases(llvm::ArrayRef<program::Program> seeds,
                                         uint64_t seed, size_t longest) {
  std::vector<std::string> notices;
  auto fits = [&](const std::string &input, const std::string &what) {
    if (input.size() > longest)
      notices.push_back(fmt::format("{} is not mutated: it is over {} KiB",
                                    what, longest >> 10));
    return input.size() <= longest;
  };
  for (const std::filesystem::path &file : listDirectory(folder))
    try {
      if (file.extension() != ".tile" || !isPlainFile(file))
        continue;
      std::string input = print(program::parseFile(file));
      if (fits(input, file) && digests.insert(llvm::xxh3_64bits(input)).second)
        unread.push_back(std::move(input));
    } catch (const InputError &error) {
      notices.emplace_back(error.what());
    }
  // A run that is too short for all of them should not always take the same.
  generator::Dice(seed).shuffle(unread);
  for (const program::Program &program : seeds)
    if (std::string input = print(program); fits(input, "a case of --from"))
      unread.push_front(std::move(input));
  return notices;
}

/// A file with another name is the user's own, and stays.
bool Pool::retire(const std::string &input) {
  uint64_t digest = llvm::xxh3_64bits(input);
  std::string name = nameOf(digest) + ".tile";
  if (!isPlainFile(folder / name))
    return false;
  refuseLink(folder / "retired");
  std::filesystem::create_directory(folder / "retired");
  storeRename(folder / name, folder / "retired" / name);
  digests.erase(digest);
  return true;
}

void Pool::restore(const std::string &build) {
  std::filesystem::path file = folder / recordName;
  if (!isPlainFile(file))
    return;
  std::string itsBuild;
  std::map<std::string, std::vector<int64_t>> cases;
  std::vector<int64_t> features;
  std::vector<int64_t> times;
  format.read(file, [&](const json::Value &value, json::Path at) {
    json::ObjectMapper mapper(value, at);
    return mapper.map("build", itsBuild) && mapper.map("cases", cases) &&
           mapper.map("features", features) && mapper.map("counts", times);
  });
  if (itsBuild != build) {
    std::erase_if(unread, [&](const std::string &input) {
      auto found = cases.find(nameOf(llvm::xxh3_64bits(input)));
      return found != cases.end() && found->second.empty() && retire(input);
    });
    return;
  }
  for (auto [feature, count] : llvm::zip(features, times))
    counts[feature] = std::max<int64_t>(count, 0);
  for (std::string &input : std::exchange(unread, {})) {
    uint64_t digest = llvm::xxh3_64bits(input);
    auto found = cases.find(nameOf(digest));
    if (found == cases.end()) {
      unread.push_back(std::move(input));
      continue;
    }
    offered.insert(digest);
    reached.insert_range(found->second);
    if (!found->second.empty())
      worthies.push_back({std::move(input), found->second});
  }
}

void Pool::save(const std::string &build) const {
  std::unique_lock lock(mutex);
  if (counts.empty())
    return;
  json::Object cases;
  for (uint64_t digest : offered)
    cases[nameOf(digest)] = json::Array();
  for (const Worthy &each : worthies)
    cases[nameOf(llvm::xxh3_64bits(each.input))] = each.firsts;
  writeFile(folder / recordName,
            format.render(json::Object{
                {"build", build},
                {"cases", std::move(cases)},
                {"features", json::Array(llvm::make_first_range(counts))},
                {"counts", json::Array(llvm::make_second_range(counts))}}));
}

std::optional<std::string> Pool::takeUnread() {
  std::unique_lock lock(mutex);
  if (unread.empty())
    return std::nullopt;
  std::string input = std::move(unread.front());
  unread.pop_front();
  return input;
}

void Pool::favour(llvm::ArrayRef<int64_t> features) {
  std::unique_lock lock(mutex);
  favoured.insert_range(features);
}

/// A line that is new gives 1. Other features are many, and come cheaply.
double Pool::rarityOf(int64_t feature) const {
  auto times = double(counts.lookup(feature) + 1);
  if (favoured.contains(feature))
    return 20 / times;
  if (times > common)
    return 0;
  return (feature < 0 ? 1 : 0.1) * (favoured.empty() ? 1 : 0.01) /
         (times * times);
}

double Pool::count(llvm::ArrayRef<int64_t> features) {
  std::unique_lock lock(mutex);
  double rarity = 0;
  for (int64_t feature : features) {
    rarity += rarityOf(feature);
    ++counts[feature];
  }
  // The lines of a function come together.
  return std::log1p(rarity);
}

void Pool::offer(const std::string &input, llvm::ArrayRef<int64_t> features) {
  std::unique_lock lock(mutex);
  std::vector<int64_t> firsts;
  for (int64_t feature : features)
    if (reached.insert(feature).second)
      firsts.push_back(feature);
  uint64_t digest = llvm::xxh3_64bits(input);
  if (!firsts.empty()) {
    worthies.push_back({input, std::move(firsts)});
    if (digests.insert(digest).second) {
      writeFile(folder / (nameOf(digest) + ".tile"), input);
      ++added;
    }
  }
  if (digests.contains(digest))
    offered.insert(digest);
}

size_t Pool::worthyCount() const {
  std::unique_lock lock(mutex);
  return worthies.size();
}

std::string Pool::worthy(size_t index) const {
  std::unique_lock lock(mutex);
  return worthies[index].input;
}

std::optional<std::string> Pool::pick(program::Random &random) const {
  static constexpr double leastWeight = 0.002;
  std::unique_lock lock(mutex);
  const Worthy *picked = nullptr;
  double total = 0;
  for (const Worthy &each : worthies) {
    double rarity = 0;
    for (int64_t feature : each.firsts)
      rarity += rarityOf(feature);
    double weight = leastWeight + std::log1p(rarity);
    total += weight;
    if (random.chance(weight / total))
      picked = &each;
  }
  return picked ? std::optional(picked->input) : std::nullopt;
}

int64_t Pool::linesReached() const {
  std::unique_lock lock(mutex);
  return llvm::count_if(counts, [](auto &each) { return each.first < 0; });
}

std::string Pool::describe() const {
  std::unique_lock lock(mutex);
  return fmt::format("{} has {} cases, of which {} are new, and they reach "
                     "{} coverage features",
                     folder.string(), digests.size(), added, reached.size());
}

} // namespace tilefuzz::harness
