// Runs the built `tilefuzz` as a user would.

#pragma once

#include "harness/workers/Files.h"

#include <gmock/gmock.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Program.h>

namespace tilefuzz::harness {

struct Output {
  int status;
  std::string out;
  std::string err;

  llvm::json::Object json() const {
    std::optional<llvm::json::Value> value =
        llvm::expectedToOptional(llvm::json::parse(out));
    if (!value || !value->getAsObject())
      throw std::runtime_error("not a JSON object: " + out + err);
    return std::move(*value->getAsObject());
  }
};

class CommandLine : public testing::Test {
protected:
  ScratchDirectory scratch;

  /// With a space, which must not matter.
  std::string path(const std::string &name) const {
    return scratch.path() / "a folder" / name;
  }

  /// `prefix` is a command that runs the rest, such as `env`.
  Output tilefuzz(const std::vector<std::string> &words,
                  std::vector<std::string> prefix = {}) const {
    prefix.insert(prefix.begin(),
                  {"/usr/bin/env",
                   "XDG_STATE_HOME=" + (scratch.path() / "state").string(),
                   "env"});
    prefix.push_back(binaryDirectory() / "tilefuzz");
    llvm::append_range(prefix, words);
    ScratchDirectory streams;
    std::string out = streams.path() / "out";
    std::string err = streams.path() / "err";
    int status = llvm::sys::ExecuteAndWait(
        prefix[0], llvm::to_vector_of<llvm::StringRef>(prefix), std::nullopt,
        {llvm::StringRef(), llvm::StringRef(out), llvm::StringRef(err)});
    return {status, readFile(out), readFile(err)};
  }
};

inline const std::string smallCase = "corpus/field/fp8-widen-scale.tile";

} // namespace tilefuzz::harness
