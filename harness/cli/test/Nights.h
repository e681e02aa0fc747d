// Short campaigns in one folder, and what they leave there.

#pragma once

#include "harness/cli/test/CommandLine.h"
#include "harness/cli/test/Compilers.h"

namespace tilefuzz::harness {

using Words = std::vector<std::string>;

class Nights : public CommandLine {
protected:
  std::string out = path("out");

  Output fuzz(const std::string &target, const Words &more = {},
              const Words &prefix = {}) const {
    Words words = {"fuzz",     "--count", "8",         "--seed",   "1",
                   "--device", "none",    "-j1",       "--target", target,
                   "--out",    out,       "--without", "dot.large"};
    llvm::append_range(words, more);
    return tilefuzz(words, prefix);
  }
  Output findings(Words words) const {
    words.insert(words.begin(), "findings");
    words.insert(words.end(), {"--out", out});
    return tilefuzz(words);
  }
  /// One field of each finding, as text. A dot leads into an object.
  Words listed(llvm::StringRef field) const {
    Words values;
    llvm::json::Object list = findings({"list", "--json"}).json();
    for (const llvm::json::Value &each : *list.getArray("findings")) {
      const llvm::json::Value *value = &each;
      for (llvm::StringRef part : llvm::split(field, '.'))
        value = value->getAsObject()->get(part);
      values.push_back(value->getAsString()
                           ? value->getAsString()->str()
                           : std::to_string(*value->getAsInteger()));
    }
    return values;
  }
  int64_t programs() const {
    return *findings({"list", "--json"}).json().getInteger("programs");
  }

  /// Checks that the report and a merge of the folder both tell of `problem`,
  /// and that the merge ends with `status`.
  void expectEverywhere(const std::string &problem, int status) const {
    using testing::HasSubstr;
    std::string merged = out + "-merged";
    Output merge = tilefuzz({"merge", out, "--out", merged});
    EXPECT_EQ(merge.status, status) << merge.out << merge.err;
    EXPECT_THAT(merge.out, HasSubstr(problem));
    for (const std::string &folder : {out, merged}) {
      EXPECT_THAT(tilefuzz({"report", folder}).out, HasSubstr(problem));
      for (const char *file : {"junit.xml", "index.html", "report.json"})
        EXPECT_THAT(readFile(folder + "/report/" + file), HasSubstr(problem));
      EXPECT_THAT(readFile(folder + "/report/junit.xml"),
                  HasSubstr("<failure"));
      EXPECT_THAT(readFile(folder + "/report/summary.md"),
                  testing::Not(HasSubstr("No new findings")));
    }
  }
};

} // namespace tilefuzz::harness
