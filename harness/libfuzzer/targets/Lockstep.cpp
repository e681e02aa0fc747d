// Waits for the supervisor from inside libFuzzer's callbacks.

#include "harness/libfuzzer/targets/Lockstep.h"

#include "harness/workers/Serve.h"

#include <llvm/Support/Endian.h>

namespace fs = std::filesystem;
namespace json = llvm::json;

namespace tilefuzz::harness {

static json::Object await() {
  std::optional<json::Object> request = receiveRequest();
  if (!request)
    std::_Exit(0);
  return std::move(*request);
}

Lockstep::Lockstep() : featureFolder(fs::temp_directory_path() / "features") {
  fs::create_directories(featureFolder);
  await();
  sendMessage(json::Object{{"type", "hello"}, {"protocol", protocolVersion}});
}

std::vector<std::string> Lockstep::libFuzzerOptions() const {
  return {"-timeout=0",
          "-rss_limit_mb=0",
          "-verbosity=0",
          "-handle_abrt=0",
          "-handle_segv=0",
          "-report_slow_units=1000000",
          "-features_dir=" + featureFolder.string(),
          "-artifact_prefix=" + (fs::temp_directory_path() / "").string()};
}

/// libFuzzer writes a file of them for an input that it adds to its corpus.
std::vector<int64_t> Lockstep::takeFeatures() const {
  std::vector<int64_t> features;
  for (const fs::path &file : listDirectory(featureFolder)) {
    std::string bytes = readFile(file);
    for (size_t at = 0; at + 4 <= bytes.size(); at += 4)
      features.push_back(llvm::support::endian::read32le(&bytes[at]));
    fs::remove(file);
  }
  return features;
}

std::string Lockstep::awaitDraw() {
  if (std::optional<Trial> trial = std::exchange(concluded, std::nullopt)) {
    trial->coverage = takeFeatures();
    sendMessage(
        json::Object{{"type", "result"}, {"result", resultToJSON(*trial)}});
  }
  if (!draw)
    draw = await();
  return draw->getString("input").value_or("").str();
}

bool Lockstep::propose(std::string_view input, double generateSeconds) {
  sendMessage(json::Object{{"type", "input"},
                           {"input", llvm::StringRef(input)},
                           {"generate_seconds", generateSeconds}});
  draw = await();
  if (draw->getString("type") != "run")
    return false;
  draw.reset();
  return true;
}

} // namespace tilefuzz::harness
