// A seed stands for one program.

#include "generator/Generator.h"
#include "program/Text.h"

#include <llvm/Support/xxhash.h>

namespace tilefuzz::generator {
namespace {

std::string textOf(uint64_t seed) { return program::print(generate(seed)); }

TEST(Seeds, GiveTheSameTextOnEveryThread) {
  auto texts = [] {
    std::vector<std::string> all(20);
    for (size_t seed = 0; seed < all.size(); ++seed)
      all[seed] = textOf(seed);
    return all;
  };
  std::vector<std::string> theirs;
  std::thread other([&] { theirs = texts(); });
  std::vector<std::string> ours = texts();
  other.join();
  EXPECT_EQ(ours, theirs);
  EXPECT_EQ(std::set(ours.begin(), ours.end()).size(), ours.size());
}

// A change to the generator or to the weakest contract changes these hashes. A
// change of machine, compiler or standard library must not.
TEST(Seeds, GiveTheSameTextOnEveryMachine) {
  std::vector<std::string> hashes;
  for (uint64_t seed : {0UL, 1UL, 2UL, 3UL, 42UL, UINT64_MAX})
    hashes.push_back(fmt::format("{:016x}", llvm::xxh3_64bits(textOf(seed))));
  EXPECT_EQ(llvm::join(hashes, " "),
            "488019743871e16e 3a13c9c5499f669d c2005a447f371f4e "
            "85ca14c2d795bf43 0ae1eb800f9c1693 6e5d352fbc08e496");
}

} // namespace
} // namespace tilefuzz::generator
