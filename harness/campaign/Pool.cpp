// Reads the corpus, and saves the inputs that add to its coverage.

#include "harness/campaign/Pool.h"

#include "generator/Dice.h"
#include "harness/workers/Files.h"
#include "program/Error.h"
#include "program/Text.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

namespace tilefuzz::harness {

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

std::optional<std::string> Pool::takeUnread() {
  std::unique_lock lock(mutex);
  if (unread.empty())
    return std::nullopt;
  std::string input = std::move(unread.front());
  unread.pop_front();
  return input;
}

void Pool::offer(const std::string &input, llvm::ArrayRef<int64_t> features) {
  std::unique_lock lock(mutex);
  size_t before = reached.size();
  reached.insert(features.begin(), features.end());
  if (reached.size() == before)
    return;
  worthies.push_back(input);
  if (uint64_t digest = llvm::xxh3_64bits(input);
      digests.insert(digest).second) {
    writeFile(folder / fmt::format("{:016x}.tile", digest), input);
    ++added;
  }
}

size_t Pool::worthyCount() const {
  std::unique_lock lock(mutex);
  return worthies.size();
}

std::string Pool::worthy(size_t index) const {
  std::unique_lock lock(mutex);
  return worthies[index];
}

std::string Pool::describe() const {
  std::unique_lock lock(mutex);
  return fmt::format("{} has {} cases, of which {} are new; this run reached "
                     "{} coverage features",
                     folder.string(), digests.size(), added, reached.size());
}

} // namespace tilefuzz::harness
