// Runs tilefuzz on a user's program, with a real Triton and PyTorch and no GPU.

#pragma once

#include "harness/cli/test/CommandLine.h"

namespace tilefuzz::harness {

using Words = std::vector<std::string>;

inline const std::string python = TILEFUZZ_TEST_TORCH_PYTHON;
inline const std::string tritonTarget = "triton:" + python;
inline const std::string scripts = "harness/capture/test/scripts/";

class UsersProgram : public CommandLine {
protected:
  /// `command` is Python's arguments.
  Output watch(Words words, const Words &command) const {
    llvm::append_range(words, Words{"--", python});
    llvm::append_range(words, command);
    return tilefuzz(
        words, {"PYTHONPATH=" + path("site"), "TRITON_HOME=" + path("home"),
                "TORCHINDUCTOR_CACHE_DIR=" + path("inductor"),
                "CUDA_VISIBLE_DEVICES=", "PYTHONDONTWRITEBYTECODE=1"});
  }

  Output capture(const Words &options, const Words &command) const {
    Words words = {"capture", "--out", path("cases"), "--device", "emulator",
                   "-j",      "1"};
    llvm::append_range(words, options);
    return watch(words, command);
  }

  Words files() const {
    Words names;
    for (const std::filesystem::path &file : listDirectory(path("cases")))
      if (file.has_extension())
        names.push_back(file.filename());
    return names;
  }

  static Words underPytest(const std::string &script,
                           const std::string &filter = "") {
    return {"-m",         "pytest", "-rA",
            "--tb=short", "-p",     "no:cacheprovider",
            "-k",         filter,   scripts + script};
  }
};

} // namespace tilefuzz::harness
